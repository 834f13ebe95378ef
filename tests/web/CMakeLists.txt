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

# The main jobs run in Firefox too: a file, and a pattern for some of its tests' titles.
set(firefox_jobs
  "asset-actions:made from nothing"
  "undo:undone and redone"
  "preview:follow a drag"
  "sequence-edit:clips are moved"
  "editing-tools:drawn by clicks|becomes a junction"
  "graph-editing:one drag is one|double click adds"
  "import:dropped file"
  "inspector:read strictly|someone else"
  "pictures:sprite sheet"
  "replica:go on without it"
  "token:asks for a token")
foreach(job IN LISTS firefox_jobs)
  string(REPLACE ":" ";" job "${job}")
  list(POP_FRONT job name words)
  add_test(NAME Viewer.firefox.${name} COMMAND node --test-reporter=tap
           "--test-name-pattern=${words}" ${CMAKE_CURRENT_SOURCE_DIR}/${name}.test.js)
  # A title that has changed must not pass by running nothing.
  set_tests_properties(Viewer.firefox.${name} PROPERTIES
    ENVIRONMENT
      "CURVECAST_BIN=$<TARGET_FILE_DIR:curvecast-server>;CURVECAST_WEB_ROOT=;CURVECAST_BROWSER=firefox"
    FAIL_REGULAR_EXPRESSION "# pass 0"
    TIMEOUT 600)
endforeach()
