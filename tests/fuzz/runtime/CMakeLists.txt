add_library(curvecast_c_fuzzing STATIC EXCLUDE_FROM_ALL)
curvecast_sources(curvecast_c_fuzzing .)
target_link_libraries(curvecast_c_fuzzing PUBLIC curvecast_c)
target_compile_definitions(curvecast_c_fuzzing
  PRIVATE CURVECAST_YARD_SEED="${CMAKE_CURRENT_SOURCE_DIR}/../seeds/c-pack/yard.bin")

# run.sh builds this with clang, and with everything under it instrumented.
add_executable(curvecast-fuzz-c EXCLUDE_FROM_ALL)
curvecast_sources(curvecast-fuzz-c instrumented)
target_link_libraries(curvecast-fuzz-c PRIVATE curvecast_c_fuzzing)
target_link_options(curvecast-fuzz-c PRIVATE -fsanitize=fuzzer)
