# Lets targets.cc, a source of `target`, stand in for curvecast::ReadSideFile.
function(curvecast_fuzz_targets target)
  set(symbol _ZN9curvecast12ReadSideFileERKNSt10filesystem7__cxx114pathE)
  find_package(ZLIB REQUIRED)
  target_compile_definitions(${target} PRIVATE CURVECAST_READ_SIDE_FILE="${symbol}")
  target_link_libraries(${target} PRIVATE ZLIB::ZLIB)
  target_link_options(${target} PRIVATE LINKER:--wrap=${symbol})
endfunction()
