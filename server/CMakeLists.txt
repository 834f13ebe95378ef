find_package(spdlog REQUIRED)
find_package(SQLite3 REQUIRED)
find_package(CLI11 REQUIRED)

# The catalog and its stores, which run without gRPC.
add_library(curvecast_catalog STATIC)
curvecast_sources(curvecast_catalog catalog store)
target_link_libraries(curvecast_catalog
  PUBLIC curvecast::world Threads::Threads
  PRIVATE spdlog::spdlog SQLite::SQLite3)

add_library(curvecast_rpc STATIC)
curvecast_sources(curvecast_rpc rpc)
target_link_libraries(curvecast_rpc
  PUBLIC curvecast_catalog
  PRIVATE curvecast_stubs gRPC::grpc++_reflection spdlog::spdlog)

add_executable(curvecast-server)
curvecast_sources(curvecast-server .)
target_compile_definitions(curvecast-server PRIVATE CURVECAST_VERSION="${PROJECT_VERSION}")
target_link_libraries(curvecast-server PRIVATE curvecast_rpc spdlog::spdlog CLI11::CLI11)
