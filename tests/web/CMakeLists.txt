# One test for each file. They need Node.js, Chromium and `npm ci` here, which `./dev test` sees to.
file(GLOB web_tests CONFIGURE_DEPENDS *.test.js)
foreach(file IN LISTS web_tests)
  get_filename_component(name ${file} NAME_WE)
  add_test(NAME Viewer.${name} COMMAND node ${file})
  # Whatever the caller's environment says, these test the page that is embedded in the server.
  set_tests_properties(Viewer.${name} PROPERTIES
    ENVIRONMENT "CURVECAST_BIN=$<TARGET_FILE_DIR:curvecast-server>;CURVECAST_WEB_ROOT="
    TIMEOUT 600)
endforeach()
