# MinGW-w64 with POSIX threads, which is the variant that has std::thread.
set(CMAKE_SYSTEM_NAME Windows)
set(CMAKE_SYSTEM_PROCESSOR AMD64)
set(CMAKE_C_COMPILER x86_64-w64-mingw32-gcc-posix)
set(CMAKE_CXX_COMPILER x86_64-w64-mingw32-g++-posix)

# With -fipa-ra, GCC 12 keeps values in registers that a call overwrites. It also spills AVX vectors
# with aligned moves, though Windows aligns the stack to only 16 bytes.
set(CMAKE_C_FLAGS_INIT "-fno-ipa-ra -Wa,-muse-unaligned-vector-move -D_WIN32_WINNT=0x0A00")
set(CMAKE_CXX_FLAGS_INIT "${CMAKE_C_FLAGS_INIT} -Wa,-mbig-obj")
set(CMAKE_EXE_LINKER_FLAGS_INIT -static)
