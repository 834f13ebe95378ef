cmake_minimum_required(VERSION 3.25)
project(curvecast VERSION 0.2.0 LANGUAGES C CXX
  DESCRIPTION "Animation data service: splines, tracks and movers on one shared clock")

option(CURVECAST_SERVICE "Build world, which needs Protobuf, and the client if gRPC is there" ON)
if(CURVECAST_SERVICE)
  # Protobuf's own package file exists only in newer releases; Debian 12 needs CMake's module.
  find_package(Protobuf CONFIG QUIET)
  if(Protobuf_FOUND)
    set(protobuf_mode CONFIG)
  else()
    find_package(Protobuf REQUIRED)
  endif()
  find_package(gRPC CONFIG QUIET)
  if(NOT gRPC_FOUND)
    message(NOTICE "gRPC was not found, so the client, the server and the command are left out.")
  endif()
endif()
include(CMakeDependentOption)
cmake_dependent_option(CURVECAST_PROGRAMS "Build the server and the command"
  ${PROJECT_IS_TOP_LEVEL} gRPC_FOUND OFF)
cmake_dependent_option(CURVECAST_VIEWER "Build the viewer into the server" ON
  "NOT CMAKE_CROSSCOMPILING OR CURVECAST_VIEWER_WASM" OFF)
set(CURVECAST_VIEWER_WASM "$ENV{CURVECAST_VIEWER_WASM}" CACHE FILEPATH
  "A curvecast-tools.wasm of these sources for the viewer, in place of building one")
option(CURVECAST_TESTS "Build the tests and benchmarks" ${PROJECT_IS_TOP_LEVEL})
option(CURVECAST_INSTALL "Add the rules for installing and packaging" ${PROJECT_IS_TOP_LEVEL})
option(CURVECAST_WERROR "Treat warnings as errors" OFF)
option(CURVECAST_UNITY "Compile the sources of a folder several at a time" ON)
set(CURVECAST_ALONE "" CACHE STRING "Sources to compile by themselves all the same, as paths from the top")

if(PROJECT_IS_TOP_LEVEL)
  if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
  endif()
  set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

# Headers lie beside their sources, and are included as "curvecast/" plus their path in this tree.
set(CURVECAST_INCLUDE_DIR ${PROJECT_BINARY_DIR}/include)
file(MAKE_DIRECTORY ${CURVECAST_INCLUDE_DIR}/curvecast)
foreach(folder core server client tests)
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${folder} ${CURVECAST_INCLUDE_DIR}/curvecast/${folder}
       SYMBOLIC)
endforeach()

include(.cmake/unity.cmake)

# Adds the .cc files of each of the given folders to `target`, with the project's flags.
function(curvecast_sources target)
  foreach(folder ${ARGN})
    file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cc)
    target_sources(${target} PRIVATE ${sources})
    curvecast_unite(${target} ${folder} ${sources})
  endforeach()
  target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${CURVECAST_INCLUDE_DIR}>)
  target_compile_features(${target} PUBLIC cxx_std_20)
  target_compile_options(${target} PRIVATE
    -Wall -Wextra -Wshadow -Wno-missing-field-initializers -Wno-psabi
    $<$<BOOL:${CURVECAST_WERROR}>:-Werror>
    # The same bits on every machine: no fused multiply-add. With the first flag alone, GCC 12's
    # vectoriser still fuses a 2D rotation.
    -ffp-contract=off -fno-tree-vectorize -fno-math-errno)
endfunction()

include(GNUInstallDirs)

# Makes the library curvecast::NAME, which is installed with the package's `component`. HEADERS are
# installed with it: its API, and those in internal/ folders that the API's templates need.
function(curvecast_library name component)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "" HEADERS)
  set(target curvecast_${name})
  add_library(${target} STATIC)
  add_library(curvecast::${name} ALIAS ${target})
  # A game's plug-in is a shared library, so this code must be able to go into one.
  set_target_properties(${target} PROPERTIES EXPORT_NAME ${name} POSITION_INDEPENDENT_CODE ON)
  target_compile_options(${target} PRIVATE -fno-semantic-interposition)
  if(NOT CURVECAST_INSTALL)
    return()
  endif()
  install(TARGETS ${target} EXPORT curvecast-${component}
          INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
  foreach(header ${arg_HEADERS})
    file(RELATIVE_PATH path ${PROJECT_SOURCE_DIR} ${CMAKE_CURRENT_SOURCE_DIR}/${header})
    cmake_path(GET path PARENT_PATH folder)
    install(FILES ${header} DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/curvecast/${folder})
  endforeach()
endfunction()

# The native C libraries answer no edits, and so leave out core/edit and core/world/edit.
set(edit_folder edit)
if(CURVECAST_RUNTIME STREQUAL "linux" OR CURVECAST_RUNTIME STREQUAL "windows")
  set(edit_folder "")
endif()

# `./dev runtime` sets this to linux, windows or wasm, to build the C library as it is shipped.
if(CURVECAST_RUNTIME)
  include(client/c/builds/runtime.cmake)
  return()
endif()

find_package(Threads REQUIRED)

add_subdirectory(core)
if(CURVECAST_SERVICE)
  add_subdirectory(proto)
  add_subdirectory(core/world)
  add_subdirectory(client/c)
endif()
if(CURVECAST_SERVICE AND gRPC_FOUND)
  add_subdirectory(client)
endif()
if(CURVECAST_PROGRAMS)
  add_subdirectory(client/formats)
  add_subdirectory(client/cli)
  add_subdirectory(server)
endif()
if(CURVECAST_PROGRAMS AND CURVECAST_TESTS)
  add_subdirectory(examples)
endif()
if(CURVECAST_INSTALL)
  include(.cmake/package.cmake)
endif()
if(CURVECAST_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
# .ci/same-bits sets this, to build the golden corpus without the other tests.
if(CURVECAST_TESTS OR CURVECAST_SAME_BITS)
  add_subdirectory(tests/golden)
endif()
