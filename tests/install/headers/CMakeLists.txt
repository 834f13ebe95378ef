# Compiles all that is installed of the components in WANTED, and links it into a shared library,
# as a game's plug-in would.
cmake_minimum_required(VERSION 3.25)
project(curvecast_headers LANGUAGES CXX)

find_package(curvecast REQUIRED COMPONENTS ${WANTED} OPTIONAL_COMPONENTS ${OPTIONAL})
get_target_property(root curvecast::core INTERFACE_INCLUDE_DIRECTORIES)
file(GLOB_RECURSE headers RELATIVE ${root} ${root}/curvecast/*.h)
list(FILTER headers EXCLUDE REGEX "/internal/")
if(WANTED STREQUAL "core")
  list(FILTER headers EXCLUDE REGEX "/(client|v1|world)/")
elseif(WANTED STREQUAL "world")
  list(FILTER headers EXCLUDE REGEX "/client/")
endif()
list(TRANSFORM headers REPLACE ".+" "#include <\\0>\n")
file(WRITE ${PROJECT_BINARY_DIR}/all.cc ${headers})

add_library(plugin SHARED ${PROJECT_BINARY_DIR}/all.cc)
set(archives curvecast::${WANTED})
if(WANTED STREQUAL "world")
  set(archives curvecast::queries)
endif()
target_link_libraries(plugin PRIVATE "$<LINK_LIBRARY:WHOLE_ARCHIVE,${archives}>")
target_link_options(plugin PRIVATE LINKER:--no-undefined)
