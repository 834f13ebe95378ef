# The manual, and the example clients and scenes, against the real server. They need Node.js,
# `npm ci` in examples/node and Debian's Python packages, which `./dev test` sees to.
add_subdirectory(fragments)
foreach(example IN ITEMS manual fragments node python scenes)
  add_test(NAME Examples.${example} COMMAND node ${CMAKE_CURRENT_SOURCE_DIR}/${example}.test.js)
  # gRPC would send even a loopback call to the caller's $http_proxy.
  set_tests_properties(Examples.${example} PROPERTIES
    ENVIRONMENT "CURVECAST_BIN=$<TARGET_FILE_DIR:curvecast-server>;no_grpc_proxy=127.0.0.1"
    TIMEOUT 600)
endforeach()
set_property(TEST Examples.fragments APPEND PROPERTY
  ENVIRONMENT CURVECAST_FRAGMENTS=${CMAKE_CURRENT_BINARY_DIR}/fragments)
