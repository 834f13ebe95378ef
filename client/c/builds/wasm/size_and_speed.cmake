# How each source is optimised. A page downloads the module, so most code is compiled for size, with
# -Oz. What a tick runs for each sample has -Os. The vector code and the spline fit keep -O2.

foreach(target fmt protobuf_lite curvecast_messages curvecast_mirror curvecast_queries curvecast)
  target_compile_options(${target} PRIVATE -Oz)
endforeach()
# The smallest tables: 2 KB of the download instead of 9.
target_compile_definitions(crc32 PRIVATE Z_TESTW=0)

# Gives options to a batch of sources, which curvecast_unite names after its folder and number.
function(compile_batch target batch)
  get_target_property(folder ${target} BINARY_DIR)
  set_source_files_properties(${folder}/CMakeFiles/${target}.dir/Unity/unity_${batch}_cxx.cxx
    TARGET_DIRECTORY ${target} PROPERTIES COMPILE_OPTIONS "${ARGN}")
endfunction()

# Moves the SOURCES of a folder into a batch of their own, with the given OPTIONS.
function(compile_apart target folder)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "" "SOURCES;OPTIONS")
  string(MAKE_C_IDENTIFIER ${folder}_apart batch)
  list(TRANSFORM arg_SOURCES PREPEND ${PROJECT_SOURCE_DIR}/${folder}/)
  set_source_files_properties(${arg_SOURCES} TARGET_DIRECTORY ${target}
    PROPERTIES UNITY_GROUP ${batch})
  compile_batch(${target} ${batch} ${arg_OPTIONS})
endfunction()

set(small_arithmetic -Oz -include inline_arithmetic.h)
foreach(number RANGE 3)
  foreach(folder bake bake_internal)
    compile_batch(curvecast_core ${folder}_${number} -Oz)
  endforeach()
  foreach(folder motion motion_internal)
    compile_batch(curvecast_core ${folder}_${number} ${small_arithmetic})
  endforeach()
  foreach(folder curves tracks tracks_internal)
    compile_batch(curvecast_core ${folder}_${number} -Os)
  endforeach()
endforeach()
# Flattened, its sixteen solvers would be a tenth of the module.
compile_apart(curvecast_core core/curves SOURCES nearest.cc
  OPTIONS ${small_arithmetic} -Dflatten=nothrow)
compile_apart(curvecast_core core/motion/internal SOURCES mover_batch.cc OPTIONS -Os)
compile_apart(curvecast client/c SOURCES sample_calls.cc value_sampler.cc OPTIONS -Os)
