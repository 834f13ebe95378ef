# The C library as it is shipped, for the platform that CURVECAST_RUNTIME names. It is made of the
# same targets as the ordinary build, over libraries that are compiled here.

set(builds ${CMAKE_CURRENT_LIST_DIR})
set(platform ${builds}/${CURVECAST_RUNTIME})
file(RELATIVE_PATH platform_folder ${PROJECT_SOURCE_DIR} ${platform})
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
add_compile_definitions(CURVECAST_LITE)
add_compile_options(-ffile-prefix-map=${CURVECAST_SOURCES}/= -ffile-prefix-map=${CMAKE_BINARY_DIR}/=)

include(${platform}/linker.cmake OPTIONAL)
include(${builds}/batches.cmake)
include(${builds}/dependencies.cmake)
add_subdirectory(core EXCLUDE_FROM_ALL)
add_subdirectory(proto EXCLUDE_FROM_ALL)
add_subdirectory(core/world EXCLUDE_FROM_ALL)
add_subdirectory(tests/golden EXCLUDE_FROM_ALL)
target_compile_options(curvecast_messages PRIVATE -include ${builds}/no_text_warnings.h)
include(${builds}/queries.cmake)

# Each platform makes the target `curvecast`, and adds its own folder of the C interface.
include(${platform}/library.cmake)
curvecast_sources(curvecast client/c)
get_target_property(sources curvecast SOURCES)
list(REMOVE_ITEM sources ${query_calls})
set_target_properties(curvecast PROPERTIES SOURCES "${sources}")
target_compile_definitions(curvecast PRIVATE CURVECAST_BUILDING)
target_link_libraries(curvecast PRIVATE curvecast::world)
set_target_properties(curvecast PROPERTIES
  ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
