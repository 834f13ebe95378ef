# Lets targets.cc, a source of `target`, stand in for curvecast::ReadSideFile.
function(curvecast_fuzz_targets target)
  set(symbol _ZN9curvecast12ReadSideFileERKNSt10filesystem7__cxx114pathE)
  target_compile_definitions(${target} PRIVATE CURVECAST_READ_SIDE_FILE="${symbol}")
  target_link_options(${target} PRIVATE LINKER:--wrap=${symbol})
endfunction()

# What readers.cc needs of the command, which is no library.
set(curvecast_fuzzed_cli folder/disk.cc folder/engine_project.cc folder/settings.cc
    input/import_flags.cc output/text.cc parsing/arguments.cc ../replace_file.cc)
list(TRANSFORM curvecast_fuzzed_cli PREPEND ${CMAKE_CURRENT_LIST_DIR}/../../client/cli/)
