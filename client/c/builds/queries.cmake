# The three sources that depend on which queries a library answers. They are compiled apart from the
# rest, so that two libraries can differ in them alone.

set(query_table ${PROJECT_SOURCE_DIR}/core/world/queries/table.cc)
set(request_check ${PROJECT_SOURCE_DIR}/core/world/assets/known_fields.cc)
set(query_calls ${PROJECT_SOURCE_DIR}/client/c/query_calls.cc)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${query_table})
set_source_files_properties(${query_table} ${request_check} TARGET_DIRECTORY curvecast_queries
  PROPERTIES HEADER_FILE_ONLY ON)

# Usage: add_queries(LIBRARY [WITHOUT TOOLS|EDITS ...] OPTIONS ...)
function(add_queries library)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "WITHOUT;OPTIONS")
  set(target ${library}_query_table)
  add_library(${target} OBJECT ${query_table} ${request_check} ${query_calls})
  curvecast_sources(${target})
  target_link_libraries(${target} PRIVATE curvecast::world)
  target_link_libraries(${library} PRIVATE ${target})
  target_compile_definitions(${target} PRIVATE CURVECAST_BUILDING)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON)

  file(READ ${query_table} rows)
  foreach(section ${arg_WITHOUT})
    target_compile_definitions(${target} PRIVATE CURVECAST_WITHOUT_${section})
    string(REGEX REPLACE "#ifndef CURVECAST_WITHOUT_${section}[^#]*#endif" "" rows "${rows}")
  endforeach()
  string(REGEX MATCHALL "v1::[A-Za-z]+Request>" requests "${rows}")
  list(TRANSFORM requests REPLACE ">" "")
  list(REMOVE_DUPLICATES requests)
  list(JOIN requests ", " requests)
  set(header ${PROJECT_BINARY_DIR}/${library}_requests.h)
  configure_file(${builds}/answered_requests.h.in ${header})
  target_compile_options(${target} PRIVATE -include ${header} ${arg_OPTIONS})
endfunction()
