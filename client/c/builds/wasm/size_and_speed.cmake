# How each source is optimised. A page downloads the module, so most code is compiled for size, with
# -Oz. What a tick runs for each sample has -Os. The vector code keeps -O2.

foreach(target fmt protobuf_lite curvecast_messages curvecast_mirror curvecast_queries curvecast)
  target_compile_options(${target} PRIVATE -Oz)
endforeach()
# The smallest tables: 2 KB of the download instead of 9.
target_compile_definitions(crc32 PRIVATE Z_TESTW=0)

set(small_arithmetic -Oz -include inline_arithmetic.h)
foreach(number RANGE 3)
  foreach(folder bake bake_internal)
    compile_batch(curvecast_core ${folder}_${number} -Oz)
  endforeach()
  foreach(folder motion motion_internal)
    compile_batch(curvecast_core ${folder}_${number} ${small_arithmetic})
  endforeach()
  foreach(folder curves curves_internal tracks tracks_internal)
    compile_batch(curvecast_core ${folder}_${number} -Os)
  endforeach()
endforeach()
# Flattened, its solvers would be a tenth of the module.
compile_apart(curvecast_core core/curves SOURCES nearest.cc
  OPTIONS ${small_arithmetic} -Dflatten=nothrow)
compile_apart(curvecast_core core/curves/internal
  SOURCES bezier_range.cc leg_table.cc nearest_on_route.cc nearest_tree.cc spline_layout.cc OPTIONS ${small_arithmetic})
compile_apart(curvecast_core core/motion/internal SOURCES mover_batch.cc OPTIONS -Os)
compile_apart(curvecast_core core/tracks/internal SOURCES key_checks.cc rotation_extremes.cc
  OPTIONS ${small_arithmetic})
