add_executable(curvecast-bench-sockets EXCLUDE_FROM_ALL)
curvecast_sources(curvecast-bench-sockets .)
target_sources(curvecast-bench-sockets PRIVATE ../../e2e/http/http_client.cc)
target_link_libraries(curvecast-bench-sockets
  PRIVATE curvecast_test_support curvecast_test_websocket)
add_dependencies(curvecast-bench-sockets curvecast-server)
