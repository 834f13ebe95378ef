find_package(hwy REQUIRED)

# It needs only the core, so that .ci/same-bits can build it in several ways at little cost.
add_executable(same_bits)
curvecast_sources(same_bits .)
target_compile_options(same_bits PRIVATE -Og)
target_link_libraries(same_bits PRIVATE curvecast::core hwy::hwy)
set_target_properties(same_bits PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
add_test(NAME SameBits COMMAND same_bits ${CMAKE_CURRENT_SOURCE_DIR})

# A build that must miss the hash, to show that the corpus notices fused multiply-add.
if(CURVECAST_SAME_BITS STREQUAL "fused")
  target_compile_options(curvecast_core PRIVATE -ffp-contract=fast)
endif()
