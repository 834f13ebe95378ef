find_package(benchmark REQUIRED)

# Work and baselines alike get the library's own compiler flags.
add_executable(curvecast-bench EXCLUDE_FROM_ALL)
curvecast_sources(curvecast-bench .)
target_link_libraries(curvecast-bench PRIVATE curvecast::core benchmark::benchmark)
