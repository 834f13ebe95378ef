# Needs Node.js and `npm ci` here, which `./dev test` sees to.
add_test(NAME Gltf.players COMMAND node ${CMAKE_CURRENT_SOURCE_DIR}/players.test.js)
set_tests_properties(Gltf.players PROPERTIES
  ENVIRONMENT "CURVECAST_BIN=$<TARGET_FILE_DIR:curvecast-server>"
  TIMEOUT 600)
