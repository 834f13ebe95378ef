# Lets targets.cc, a source of `target`, stand in for curvecast::ReadSideFile.
function(curvecast_fuzz_targets target)
  set(symbol _ZN9curvecast12ReadSideFileERKNSt10filesystem7__cxx114pathE)
  target_compile_definitions(${target} PRIVATE CURVECAST_READ_SIDE_FILE="${symbol}")
  target_link_options(${target} PRIVATE LINKER:--wrap=${symbol})
endfunction()

# What the targets need of the command, which is no library.
set(curvecast_fuzzed_cli catalog/state_folder.cc folder/disk.cc folder/engine_project.cc
    folder/file_kinds.cc folder/ledger.cc folder/save_watcher.cc folder/settings.cc
    folder/source_files.cc input/import_flags.cc output/text.cc parsing/arguments.cc
    put/known_versions.cc ../replace_file.cc)
list(TRANSFORM curvecast_fuzzed_cli PREPEND ${CMAKE_CURRENT_LIST_DIR}/../../client/cli/)
