find_package(CLI11 CONFIG REQUIRED)
find_path(DTL_INCLUDE_DIR dtl/dtl.hpp REQUIRED)

add_executable(curvecast)
curvecast_sources(curvecast . catalog commands folder input output parsing put release)
target_link_libraries(curvecast PRIVATE curvecast::client curvecast_formats curvecast_publish
  CLI11::CLI11)
target_include_directories(curvecast SYSTEM PRIVATE ${DTL_INCLUDE_DIR})
set_source_files_properties(main.cc PROPERTIES
  COMPILE_DEFINITIONS CURVECAST_VERSION="${PROJECT_VERSION}")
# CLI11 runs once, and optimising it would double the time that this file takes to compile.
set_source_files_properties(parsing/command_line.cc PROPERTIES COMPILE_OPTIONS -O0)
if(CURVECAST_INSTALL)
  install(TARGETS curvecast)
endif()
