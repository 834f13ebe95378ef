# Each package of build/dist, installed outside the checkout. `./dev test` makes them first.
function(curvecast_package_test name)
  add_test(NAME Packages.${name} COMMAND ${ARGN})
  set_tests_properties(Packages.${name} PROPERTIES RUN_SERIAL ON TIMEOUT 1200
    ENVIRONMENT "CURVECAST_BIN=$<TARGET_FILE_DIR:curvecast-server>")
endfunction()

foreach(test example recorded)
  curvecast_package_test(c.${test} node ${CMAKE_CURRENT_SOURCE_DIR}/${test}.test.js)
endforeach()
foreach(folder js python blender csharp game)
  curvecast_package_test(${folder} ${PROJECT_SOURCE_DIR}/tests/${folder}/run.sh)
endforeach()
