# The manual's C and C++ fragments, taken from its pages and built as two programs, which
# ../fragments.test.js runs.
file(GLOB pages CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/docs/*.md)
set(out ${CMAKE_CURRENT_BINARY_DIR}/pages)
add_custom_command(OUTPUT ${out}/includes_c.h ${out}/includes_cpp.h
  COMMAND ${CMAKE_COMMAND} -E rm -rf ${out}
  COMMAND awk -v out=${out} -f ${CMAKE_CURRENT_SOURCE_DIR}/extract.awk ${pages}
  DEPENDS extract.awk ${pages}
  COMMENT "Taking the fragments from the manual"
  VERBATIM)
add_custom_target(manual_fragments DEPENDS ${out}/includes_c.h ${out}/includes_cpp.h)

add_executable(fragments_c fragments.c)
set_target_properties(fragments_c PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF)
target_include_directories(fragments_c PRIVATE ${PROJECT_SOURCE_DIR}/client/c)
target_link_libraries(fragments_c PRIVATE curvecast_c)

add_executable(fragments_cpp fragments.cc)
target_link_libraries(fragments_cpp PRIVATE curvecast::client GTest::gtest)

foreach(language c cpp)
  set(program fragments_${language})
  add_dependencies(${program} manual_fragments)
  get_target_property(source ${program} SOURCES)
  set_source_files_properties(${source} PROPERTIES OBJECT_DEPENDS ${out}/includes_${language}.h)
  target_include_directories(${program} PRIVATE ${out})
  target_compile_options(${program} PRIVATE
    -O0 -Wall -Wextra -Wno-missing-field-initializers $<$<BOOL:${CURVECAST_WERROR}>:-Werror>)
  set_target_properties(${program} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
endforeach()
