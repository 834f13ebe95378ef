find_package(benchmark REQUIRED)
find_package(Boost 1.74 CONFIG REQUIRED)

# Work and baselines alike get the library's own compiler flags.
add_executable(curvecast-bench EXCLUDE_FROM_ALL)
curvecast_sources(curvecast-bench .)
set_source_files_properties(nearest_bench.cc PROPERTIES
  COMPILE_DEFINITIONS BOOST_ALLOW_DEPRECATED_HEADERS SKIP_UNITY_BUILD_INCLUSION ON)
target_link_libraries(curvecast-bench PRIVATE curvecast::core benchmark::benchmark Boost::headers)

if(CURVECAST_PROGRAMS)
  find_package(spdlog REQUIRED)
  add_subdirectory(bare)
  add_subdirectory(load)
  add_subdirectory(sockets)
  curvecast_sources(curvecast-bench service)
  target_link_libraries(curvecast-bench PRIVATE
    curvecast::client curvecast_bare curvecast_catalog curvecast_stubs curvecast_test_support
    spdlog::spdlog)
  target_compile_definitions(curvecast-bench PRIVATE
    CURVECAST_WASM_BENCH="${PROJECT_SOURCE_DIR}/tests/runtime/time_wasm.js")
  add_dependencies(curvecast-bench curvecast-server curvecast-bare-server)
endif()
