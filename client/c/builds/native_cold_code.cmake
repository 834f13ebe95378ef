# Keeps the native libraries small. What no tick runs is compiled for size.

target_sources(curvecast PRIVATE ${builds}/no_streams.cc)
foreach(target fmt protobuf_lite curvecast_messages curvecast_queries)
  target_compile_options(${target} PRIVATE -Os)
endforeach()
foreach(number RANGE 3)
  compile_batch(curvecast client_c_native_${number} -Os)
  # At -Os, GCC 12 takes the value of an optional that has been checked for uninitialised.
  compile_batch(curvecast_core bake_${number} -Os -Wno-maybe-uninitialized)
endforeach()
