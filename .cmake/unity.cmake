# Most of a source's compile time goes on the headers that it shares with its neighbours. So the
# sources of a folder are compiled in batches, and names that are local to a file must differ within
# a folder.

# Puts `target`'s sources from one folder into batches. A source that must stay out sets the
# property SKIP_UNITY_BUILD_INCLUSION, or has compile options of its own.
function(curvecast_unite target folder)
  if(NOT CURVECAST_UNITY)
    return()
  endif()
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  # GCC takes a source in a batch for a header, whose classes may not use local types.
  target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
  set(most_in_a_batch 16)
  list(LENGTH ARGN count)
  math(EXPR batches "(${count} + ${most_in_a_batch} - 1) / ${most_in_a_batch}")
  string(MAKE_C_IDENTIFIER ${folder} name)
  set(index 0)
  foreach(source ${ARGN})
    math(EXPR batch "${index} * ${batches} / ${count}")
    math(EXPR index "${index} + 1")
    file(RELATIVE_PATH path ${PROJECT_SOURCE_DIR} ${source})
    # The runtime's builds may already have given it a batch.
    get_source_file_property(group ${source} UNITY_GROUP)
    if(NOT group AND NOT path IN_LIST CURVECAST_ALONE)
      set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${name}_${batch})
    endif()
  endforeach()
endfunction()
