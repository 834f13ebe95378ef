# How the DLL and the check of the golden hash are linked.

# GNU's linker keeps every function here. LLVM's drops the unused ones, and writes Microsoft's format
# of import library. Debian's MinGW cannot start it, so Clang does, with MinGW's own libraries.
execute_process(COMMAND ${CMAKE_CXX_COMPILER} -print-libgcc-file-name OUTPUT_VARIABLE libgcc)
cmake_path(GET libgcc PARENT_PATH gcc_libraries)
string(JOIN " " link
  clang++-19 --target=x86_64-w64-mingw32 -fuse-ld=lld -L${gcc_libraries} -static -pthread -s
  -Wl,--gc-sections,--icf=all,--exclude-all-symbols,--no-insert-timestamp
  -o <TARGET> <OBJECTS> <LINK_LIBRARIES>)
set(CMAKE_CXX_CREATE_SHARED_LIBRARY "${link} -shared -Wl,--out-implib,<TARGET_IMPLIB>")
# GNU's linker cannot take what assemble.sh makes: it would merge two files' local functions by name.
set(CMAKE_CXX_LINK_EXECUTABLE "${link}")
