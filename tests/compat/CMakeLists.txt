# Each test file runs once for each release's folder. They need Node.js, PostgreSQL and `npm ci` in
# tests/web, which `./dev test` sees to.
file(GLOB releases CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} [0-9]*.[0-9]*.[0-9]*)
file(GLOB compat_tests CONFIGURE_DEPENDS *.test.js)
foreach(release IN LISTS releases)
  foreach(file IN LISTS compat_tests)
    get_filename_component(name ${file} NAME_WE)
    add_test(NAME Compat.${release}.${name} COMMAND node ${file} ${release})
    # gRPC would send even a loopback call to the caller's $http_proxy.
    set_tests_properties(Compat.${release}.${name} PROPERTIES
      ENVIRONMENT "CURVECAST_BIN=$<TARGET_FILE_DIR:curvecast-server>;no_grpc_proxy=127.0.0.1"
      TIMEOUT 300)
  endforeach()
endforeach()
