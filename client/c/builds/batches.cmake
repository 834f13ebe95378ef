# Compile options for a part of a target, whose sources stay in batches.

# Gives options to a batch of sources, which curvecast_unite names after its folder and number.
function(compile_batch target batch)
  get_target_property(folder ${target} BINARY_DIR)
  set_source_files_properties(${folder}/CMakeFiles/${target}.dir/Unity/unity_${batch}_cxx.cxx
    TARGET_DIRECTORY ${target} PROPERTIES COMPILE_OPTIONS "${ARGN}")
endfunction()

# Moves the SOURCES of a folder into a batch of their own, with the given OPTIONS.
function(compile_apart target folder)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "" "SOURCES;OPTIONS")
  string(MAKE_C_IDENTIFIER ${folder}_apart batch)
  list(TRANSFORM arg_SOURCES PREPEND ${PROJECT_SOURCE_DIR}/${folder}/)
  set_source_files_properties(${arg_SOURCES} TARGET_DIRECTORY ${target}
    PROPERTIES UNITY_GROUP ${batch})
  compile_batch(${target} ${batch} ${arg_OPTIONS})
endfunction()
