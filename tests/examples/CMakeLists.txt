# The example clients, against the real server. They need Node.js, `npm ci` in examples/node and
# Debian's Python packages, which `./dev test` sees to.
foreach(language IN ITEMS node python)
  add_test(NAME Examples.${language} COMMAND node ${CMAKE_CURRENT_SOURCE_DIR}/${language}.test.js)
  # gRPC would send even a loopback call to the caller's $http_proxy.
  set_tests_properties(Examples.${language} PROPERTIES
    ENVIRONMENT "CURVECAST_BIN=$<TARGET_FILE_DIR:curvecast-server>;no_grpc_proxy=127.0.0.1"
    TIMEOUT 600)
endforeach()
