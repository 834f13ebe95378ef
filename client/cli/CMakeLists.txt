find_package(CLI11 CONFIG REQUIRED)

add_executable(curvecast)
curvecast_sources(curvecast . catalog commands folder input output parsing put)
target_link_libraries(curvecast PRIVATE curvecast::client curvecast_formats CLI11::CLI11)
set_source_files_properties(main.cc PROPERTIES
  COMPILE_DEFINITIONS CURVECAST_VERSION="${PROJECT_VERSION}")
# CLI11 runs once, and optimising it would double the time that this file takes to compile.
set_source_files_properties(parsing/command_line.cc PROPERTIES COMPILE_OPTIONS -O0)
if(CURVECAST_INSTALL)
  install(TARGETS curvecast)
endif()
