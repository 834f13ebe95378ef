# Turns the viewer into `viewer_sources`: one for the page, and one for the package that it imports.

set(viewer_sources "")
set(embed_script ${CMAKE_CURRENT_LIST_DIR}/embed.cmake)

# Usage: embed(FUNCTION [FILES ...] [PATHS ...] [DEPENDS ...])
function(embed function)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "FILES;PATHS;DEPENDS")
  set(source ${CMAKE_CURRENT_BINARY_DIR}/embedded_${function}.cc)
  add_custom_command(
    OUTPUT ${source}
    COMMAND ${CMAKE_COMMAND} -DFUNCTION=${function} "-DFILES=${arg_FILES}" "-DPATHS=${arg_PATHS}"
            -DOUTPUT=${source} -P ${embed_script}
    DEPENDS ${arg_FILES} ${arg_DEPENDS} ${embed_script}
    COMMENT "Embedding the viewer's ${function}"
    VERBATIM)
  set(viewer_sources ${viewer_sources} ${source} PARENT_SCOPE)
endfunction()

if(NOT CURVECAST_VIEWER)
  embed(PageFiles)
  embed(PackageFiles)
  return()
endif()

set(page ${CMAKE_CURRENT_SOURCE_DIR}/web)
file(GLOB_RECURSE names RELATIVE ${page} CONFIGURE_DEPENDS
  ${page}/*.html ${page}/*.js ${page}/*.css ${page}/*.svg)
list(TRANSFORM names PREPEND ${page}/ OUTPUT_VARIABLE files)
list(TRANSFORM names PREPEND / OUTPUT_VARIABLE paths)
embed(PageFiles FILES ${files} PATHS ${paths})

set(tools node protoc)
if(NOT CURVECAST_VIEWER_WASM)
  list(APPEND tools ninja clang++-19 wasm-opt dpkg-source)
endif()
foreach(tool ${tools})
  unset(tool_path)
  find_program(tool_path ${tool} NO_CACHE)
  if(NOT tool_path)
    message(FATAL_ERROR "The viewer needs ${tool}, which `./dev build` installs. "
      "To build a server without the viewer, set -DCURVECAST_VIEWER=OFF.")
  endif()
endforeach()

set(module ${CURVECAST_VIEWER_WASM})
set(module_target "")
if(NOT module)
  # For build/, this is the folder of `./dev runtime wasm`, so the two share their work. That build
  # has a compiler of its own, for which the flags of this one are not meant.
  set(module ${PROJECT_BINARY_DIR}/runtime/wasm/lib/curvecast-tools.wasm)
  set(module_target curvecast_viewer_wasm)
  add_custom_target(${module_target}
    COMMAND ${CMAKE_COMMAND} -E env --unset=CFLAGS --unset=CXXFLAGS --unset=LDFLAGS
            RUNTIME_ROOT=${PROJECT_BINARY_DIR}/runtime
            ${PROJECT_SOURCE_DIR}/client/c/builds/build.sh wasm curvecast-tools
    BYPRODUCTS ${module}
    COMMENT "Building the viewer's WebAssembly module"
    VERBATIM)
endif()

set(package ${PROJECT_SOURCE_DIR}/client/js)
set(schema ${CMAKE_CURRENT_BINARY_DIR}/package/schema.js)
file(GLOB schema_inputs CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/proto/curvecast/v1/*.proto
  ${package}/generate/* ${package}/src/messages/*.js)
add_custom_command(
  OUTPUT ${schema}
  COMMAND ${package}/generate/schema.sh ${CMAKE_CURRENT_BINARY_DIR}/package
  DEPENDS ${schema_inputs}
  COMMENT "Generating the JavaScript package's schema"
  VERBATIM)

file(GLOB names RELATIVE ${package}/src CONFIGURE_DEPENDS ${package}/src/*.js
  ${package}/src/link/*.js ${package}/src/messages/*.js ${package}/src/views/*.js
  ${package}/src/wasm/*.js ${package}/src/entries/browser_tools.js)
list(TRANSFORM names PREPEND ${package}/src/ OUTPUT_VARIABLE files)
list(TRANSFORM names PREPEND /package/ OUTPUT_VARIABLE paths)
embed(PackageFiles
  FILES ${files} ${schema} ${module}
  PATHS ${paths} /package/generated/schema.js /package/generated/curvecast-tools.wasm
  DEPENDS ${module_target})
