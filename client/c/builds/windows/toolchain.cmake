# MinGW-w64 with POSIX threads, which is the variant that has std::thread.
set(CMAKE_SYSTEM_NAME Windows)
set(CMAKE_SYSTEM_PROCESSOR AMD64)
set(CMAKE_C_COMPILER x86_64-w64-mingw32-gcc-posix)
set(CMAKE_CXX_COMPILER x86_64-w64-mingw32-g++-posix)

# With -fipa-ra, GCC 12 keeps values in registers that a call overwrites.
set(CMAKE_C_FLAGS_INIT "-fno-ipa-ra -D_WIN32_WINNT=0x0A00")
set(CMAKE_CXX_FLAGS_INIT "${CMAKE_C_FLAGS_INIT}")
set(CMAKE_EXE_LINKER_FLAGS_INIT -static)

# Each function has one section, which assemble.sh lets the linker drop if nothing calls it.
set(CMAKE_CXX_COMPILE_OBJECT
  "<CMAKE_CXX_COMPILER> <DEFINES> <INCLUDES> <FLAGS> -ffunction-sections -fdata-sections \
-fno-reorder-functions -fno-reorder-blocks-and-partition -o <OBJECT>.s -S <SOURCE>"
  "\"${CMAKE_CURRENT_LIST_DIR}/assemble.sh\" <OBJECT>.s <OBJECT>")
