# curvecast.dll, which imports only the system's DLLs, and its import library curvecast.lib.

add_library(curvecast SHARED)
curvecast_sources(curvecast client/c/native)
set_target_properties(curvecast PROPERTIES PREFIX "" IMPORT_PREFIX "" IMPORT_SUFFIX .lib)
target_link_libraries(curvecast PRIVATE ws2_32 mswsock)

include(${builds}/native_cold_code.cmake)
add_custom_command(TARGET protobuf_lite POST_BUILD
  COMMAND ${platform}/drop-streams.sh $<TARGET_FILE:protobuf_lite>)
