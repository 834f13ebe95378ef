# A toolchain for the core on aarch64 that needs no aarch64 packages but the compiler's own.
set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR aarch64)
set(CMAKE_C_COMPILER aarch64-linux-gnu-gcc)
set(CMAKE_CXX_COMPILER aarch64-linux-gnu-g++)
set(CMAKE_EXE_LINKER_FLAGS_INIT -static)
set(fmt_DIR ${CMAKE_CURRENT_LIST_DIR})
set(hwy_DIR ${CMAKE_CURRENT_LIST_DIR})
