# curvecast.wasm: a reactor that imports nothing.

add_executable(curvecast)
curvecast_sources(curvecast client/c/wasm ${platform_folder})
set_target_properties(curvecast PROPERTIES SUFFIX .wasm)

# Every name of ours that the C interface defines. The linker has no patterns.
file(GLOB interface CONFIGURE_DEPENDS client/c/curvecast.h client/c/wasm/*)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${interface})
set(exports "")
foreach(file ${interface})
  file(READ ${file} text)
  string(REGEX MATCHALL "curvecast_[a-z0-9_]+\\(" names "${text}")
  list(APPEND exports ${names})
endforeach()
list(TRANSFORM exports REPLACE "(.*)\\(" "LINKER:--export-if-defined=\\1")
# With -O0, Clang does not run wasm-opt itself. Its --no-wasm-opt skips the link as well.
target_link_options(curvecast PRIVATE -mexec-model=reactor -O0 LINKER:--lto-O2 ${exports})
add_custom_command(TARGET curvecast POST_BUILD
  COMMAND ${CMAKE_COMMAND} -E copy $<TARGET_FILE:curvecast> curvecast-with-names.wasm
  COMMAND wasm-opt -O2 --strip-debug --strip-producers $<TARGET_FILE:curvecast>
          -o $<TARGET_FILE:curvecast>)
target_link_options(same_bits PRIVATE -O0 LINKER:--lto-O2)

# Splines and tracks keep -O2. What else a tick runs has -Os, and the rest -Oz.
foreach(target fmt protobuf_lite curvecast_messages curvecast_queries)
  target_compile_options(${target} PRIVATE -Oz)
endforeach()
target_compile_options(curvecast_mirror PRIVATE -Os)
target_compile_options(curvecast PRIVATE -Os)
function(compile_core_folder folder level)
  foreach(name ${folder} ${folder}_internal)
    foreach(batch RANGE 3)
      set_source_files_properties(
        ${PROJECT_BINARY_DIR}/core/CMakeFiles/curvecast_core.dir/Unity/unity_${name}_${batch}_cxx.cxx
        TARGET_DIRECTORY curvecast_core PROPERTIES COMPILE_OPTIONS ${level})
    endforeach()
  endforeach()
endfunction()
compile_core_folder(bake -Oz)
compile_core_folder(motion -Os)
