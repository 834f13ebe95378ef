# Two reactors that import nothing, linked from the same objects. curvecast.wasm is for games' pages,
# and curvecast-tools.wasm also answers the queries of tools.

add_executable(curvecast)
curvecast_sources(curvecast client/c/wasm ${platform_folder})
add_queries(curvecast WITHOUT TOOLS EDITS OPTIONS -Oz)

add_executable(curvecast-tools $<TARGET_OBJECTS:curvecast>)
add_queries(curvecast-tools OPTIONS -Oz)
target_link_libraries(curvecast-tools PRIVATE curvecast::world)
set_target_properties(curvecast-tools PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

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
# LLVM inlines whatever has one caller, with a bonus of 15,000. That makes the copies of a template
# unlike each other, which costs gzip 12 KB. So the link cancels nearly all of the bonus, and counts
# every call in code that was compiled with -O2 as hot, which gives those the usual threshold.
list(APPEND link_options "LINKER:-mllvm=-inline-threshold=-14950"
  "LINKER:-mllvm=-hot-callsite-rel-freq=0" "LINKER:-mllvm=-locally-hot-callsite-threshold=325")
target_link_options(same_bits PRIVATE ${link_options})

foreach(module curvecast curvecast-tools)
  set_target_properties(${module} PROPERTIES SUFFIX .wasm)
  target_link_options(${module} PRIVATE ${link_options} -mexec-model=reactor ${exports})
  # Functions are kept apart and sorted, so that the copies of a template lie together and gzip
  # finds them. The lowest memory is the far end of the stack.
  add_custom_command(TARGET ${module} POST_BUILD
    COMMAND ${CMAKE_COMMAND} -E rename $<TARGET_FILE:${module}> ${module}-with-names.wasm
    COMMAND wasm-opt --strip-dwarf --strip-producers --low-memory-unused -Oz --converge
            --reorder-functions --one-caller-inline-max-function-size=20
            ${module}-with-names.wasm -o ${module}-small.wasm
    COMMAND node ${platform}/order_functions.mjs ${module}-small.wasm $<TARGET_FILE:${module}>)
endforeach()

include(${platform}/size_and_speed.cmake)
