find_package(GTest REQUIRED)
find_package(hwy REQUIRED)
include(GoogleTest)

# A test program made of the .cc files in FOLDERS. Tests are barely optimised, to build quickly.
function(curvecast_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "FOLDERS;LIBRARIES")
  add_executable(${name})
  curvecast_sources(${name} ${arg_FOLDERS})
  target_compile_options(${name} PRIVATE -Og)
  target_link_libraries(${name} PRIVATE ${arg_LIBRARIES} GTest::gmock GTest::gtest_main)
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 PROPERTIES TIMEOUT 300)
endfunction()

curvecast_test(core_test
  FOLDERS core core/math core/curves core/tracks core/motion core/bake core/edit
  LIBRARIES curvecast::core hwy::hwy)

if(CURVECAST_PROGRAMS)
  curvecast_test(formats_test FOLDERS client/formats LIBRARIES curvecast::formats)
  add_subdirectory(fuzz)
endif()

add_subdirectory(bench)

if(CURVECAST_PROGRAMS)
  add_library(curvecast_test_support STATIC)
  curvecast_sources(curvecast_test_support support)
  target_link_libraries(curvecast_test_support PUBLIC curvecast::world curvecast_publish)

  add_library(curvecast_allocation_count OBJECT)
  curvecast_sources(curvecast_allocation_count support/allocations)

  curvecast_test(world_test
    FOLDERS core/world/assets core/world/revisions core/world/playback core/world/sync
            core/world/queries core/world/edit core/world/publish
    LIBRARIES curvecast_test_support curvecast_allocation_count hwy::hwy)
  curvecast_test(c_test
    FOLDERS client/c
    LIBRARIES curvecast_c_fuzzing curvecast::client curvecast_test_support curvecast_allocation_count)
  add_dependencies(c_test curvecast-server)
  target_compile_definitions(c_test PRIVATE CURVECAST_SEEDS="${CMAKE_CURRENT_SOURCE_DIR}/fuzz/seeds")
  curvecast_test(server_test
    FOLDERS server/api server/catalog server/store
    LIBRARIES curvecast_api curvecast_test_support)
  curvecast_test(threads_test FOLDERS threads LIBRARIES curvecast_catalog curvecast_test_support)
  # A library of its own, since Boost.Beast is slow to compile.
  find_package(Boost 1.74 CONFIG REQUIRED)
  find_package(OpenSSL REQUIRED)
  add_library(curvecast_test_websocket STATIC)
  curvecast_sources(curvecast_test_websocket e2e/http/websocket)
  target_compile_options(curvecast_test_websocket PRIVATE -Og)
  target_link_libraries(curvecast_test_websocket PRIVATE Boost::headers OpenSSL::SSL)
  curvecast_test(e2e_test
    FOLDERS e2e e2e/http
    LIBRARIES curvecast::client curvecast_stubs curvecast_test_support curvecast_test_websocket)
  add_dependencies(e2e_test curvecast-example-game curvecast curvecast-server)
  add_subdirectory(soak)
  add_subdirectory(web)
  add_subdirectory(gltf)
  add_subdirectory(examples)
  add_subdirectory(runtime)
  add_subdirectory(install)
  add_subdirectory(compat)
endif()
