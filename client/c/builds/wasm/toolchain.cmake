# WebAssembly with SIMD, and without threads or exceptions.
set(CMAKE_SYSTEM_NAME Generic)
set(CMAKE_SYSTEM_PROCESSOR wasm32)
set(CMAKE_C_COMPILER clang-19)
set(CMAKE_CXX_COMPILER clang++-19)
set(CMAKE_C_COMPILER_TARGET wasm32-wasi)
set(CMAKE_CXX_COMPILER_TARGET wasm32-wasi)
set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
set(CMAKE_INSTALL_LIBDIR lib)

# Whatever has SIMD has the other three, which are older.
set(CMAKE_C_FLAGS_INIT "-msimd128 -mbulk-memory -mnontrapping-fptoint -msign-ext -flto \
-Wno-unused-command-line-argument")
set(CMAKE_CXX_FLAGS_INIT "${CMAKE_C_FLAGS_INIT} -fwhole-program-vtables -fvirtual-function-elimination \
-fno-exceptions -fno-rtti -DGOOGLE_PROTOBUF_NO_RTTI \
-fno-threadsafe-statics \
-fno-c++-static-destructors -isystem ${CMAKE_CURRENT_LIST_DIR}/include -include single_thread.h")
# The stack lies below the data, so an overflow traps and overwrites nothing.
set(CMAKE_EXE_LINKER_FLAGS_INIT "-Wl,--stack-first,-z,stack-size=1048576")

# The system's ar cannot index LLVM's bitcode, and the linker needs no index.
foreach(language C CXX)
  set(CMAKE_${language}_ARCHIVE_CREATE "ar qcS <TARGET> <OBJECTS>")
  set(CMAKE_${language}_ARCHIVE_FINISH "")
endforeach()
