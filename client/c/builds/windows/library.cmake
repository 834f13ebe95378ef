# curvecast.dll, which imports only the system's DLLs, and its import library curvecast.lib.

add_library(curvecast SHARED)
curvecast_sources(curvecast client/c/native)
set_target_properties(curvecast PROPERTIES PREFIX "")
target_link_libraries(curvecast PRIVATE ws2_32 mswsock)
target_link_options(curvecast PRIVATE -s
  LINKER:--gc-sections,--exclude-all-symbols,--no-insert-timestamp,--output-def,curvecast.def)

# LLVM writes Microsoft's format of import library, which MinGW reads too.
add_custom_command(TARGET curvecast POST_BUILD
  COMMAND lld-link-19 /machine:x64 /def:curvecast.def /out:curvecast.dll /implib:lib/curvecast.lib
  BYPRODUCTS ${PROJECT_BINARY_DIR}/lib/curvecast.lib)

foreach(target fmt protobuf_lite curvecast_messages curvecast_queries)
  target_compile_options(${target} PRIVATE -Os)
endforeach()
