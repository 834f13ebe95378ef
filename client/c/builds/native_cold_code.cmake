# In the native libraries, what no tick runs is compiled for size.

foreach(target fmt protobuf_lite curvecast_messages curvecast_queries)
  target_compile_options(${target} PRIVATE -Os)
endforeach()
foreach(number RANGE 3)
  compile_batch(curvecast client_c_native_${number} -Os)
  compile_batch(curvecast_core bake_${number} -Os)
endforeach()
