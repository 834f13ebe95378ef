include(wrap.cmake)
add_subdirectory(runtime)

# It holds libFuzzer's entry points too, so that every build compiles them.
curvecast_test(fuzz_test FOLDERS . instrumented LIBRARIES curvecast::formats curvecast_http)
target_sources(fuzz_test PRIVATE ${curvecast_fuzzed_cli})
curvecast_fuzz_targets(fuzz_test)
target_compile_definitions(fuzz_test PRIVATE CURVECAST_SEEDS="${CMAKE_CURRENT_SOURCE_DIR}/seeds")
