# curvecast.dll, which imports only the system's DLLs, and its import library curvecast.lib.

add_library(curvecast SHARED)
curvecast_sources(curvecast client/c/native)
set_target_properties(curvecast PROPERTIES PREFIX "" IMPORT_PREFIX "" IMPORT_SUFFIX .lib)
target_link_libraries(curvecast PRIVATE ws2_32 mswsock)

# GNU's linker keeps every function here. LLVM's drops the unused ones, and writes Microsoft's format
# of import library. Debian's MinGW cannot start it, so Clang does, with MinGW's own libraries.
execute_process(COMMAND ${CMAKE_CXX_COMPILER} -print-libgcc-file-name OUTPUT_VARIABLE libgcc)
cmake_path(GET libgcc PARENT_PATH gcc_libraries)
string(JOIN " " CMAKE_CXX_CREATE_SHARED_LIBRARY
  clang++-19 --target=x86_64-w64-mingw32 -fuse-ld=lld -L${gcc_libraries} -shared -static -pthread -s
  -Wl,--gc-sections,--icf=all,--exclude-all-symbols,--no-insert-timestamp
  -o <TARGET> -Wl,--out-implib,<TARGET_IMPLIB> <OBJECTS> <LINK_LIBRARIES>)

include(${builds}/native_cold_code.cmake)
