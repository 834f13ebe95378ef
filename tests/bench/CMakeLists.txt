find_package(benchmark REQUIRED)

# Work and baselines alike get the library's own compiler flags.
add_executable(curvecast-bench EXCLUDE_FROM_ALL)
curvecast_sources(curvecast-bench .)
target_link_libraries(curvecast-bench PRIVATE curvecast::core benchmark::benchmark)

if(CURVECAST_SERVICE)
  target_link_libraries(curvecast-bench PRIVATE curvecast::client curvecast_test_support)
  add_dependencies(curvecast-bench curvecast-server)
else()
  set_source_files_properties(clock_bench.cc PROPERTIES HEADER_FILE_ONLY ON)
endif()
