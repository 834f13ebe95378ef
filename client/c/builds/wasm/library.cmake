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
set(link_options -O0 LINKER:--lto-O2)
target_link_options(curvecast PRIVATE ${link_options} -mexec-model=reactor ${exports})
target_link_options(same_bits PRIVATE ${link_options})

# Functions are kept apart and sorted, so that the copies of a template lie together and gzip finds
# them. The lowest memory is the far end of the stack.
add_custom_command(TARGET curvecast POST_BUILD
  COMMAND ${CMAKE_COMMAND} -E rename $<TARGET_FILE:curvecast> curvecast-with-names.wasm
  COMMAND wasm-opt --strip-dwarf --strip-producers --low-memory-unused -Oz --reorder-functions
          --one-caller-inline-max-function-size=20 curvecast-with-names.wasm
          -o curvecast-small.wasm
  COMMAND node ${platform}/order_functions.mjs curvecast-small.wasm $<TARGET_FILE:curvecast>)

include(${platform}/size_and_speed.cmake)
