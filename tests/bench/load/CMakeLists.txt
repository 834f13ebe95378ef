add_executable(curvecast-bench-load EXCLUDE_FROM_ALL)
curvecast_sources(curvecast-bench-load .)
target_link_libraries(curvecast-bench-load PRIVATE curvecast::client)
add_dependencies(curvecast-bench curvecast-bench-load)
