find_package(spdlog REQUIRED)
find_package(SQLite3 REQUIRED)
find_package(PostgreSQL REQUIRED)
find_package(OpenSSL REQUIRED)
find_package(CLI11 REQUIRED)
find_package(Boost 1.74 CONFIG REQUIRED)
find_package(nlohmann_json REQUIRED)
# Its CMake package would also ask for the web server and client that it can use.
find_package(PkgConfig REQUIRED)
pkg_check_modules(prometheus REQUIRED IMPORTED_TARGET prometheus-cpp-core)
# Debian's package of it has no file for pkg-config.
find_path(WSLAY_INCLUDE_DIR wslay/wslay.h REQUIRED)
find_library(WSLAY_LIBRARY wslay REQUIRED)

# The catalog and its stores, which run without gRPC.
add_library(curvecast_catalog STATIC)
curvecast_sources(curvecast_catalog catalog store)
target_link_libraries(curvecast_catalog
  PUBLIC curvecast::world curvecast_publish Threads::Threads
  PRIVATE spdlog::spdlog SQLite::SQLite3 PostgreSQL::PostgreSQL)

# The calls, which both ports translate to.
add_library(curvecast_api STATIC)
curvecast_sources(curvecast_api api api/access)
target_link_libraries(curvecast_api PUBLIC curvecast_catalog OpenSSL::SSL OpenSSL::Crypto)
target_link_libraries(curvecast_api PRIVATE PkgConfig::prometheus)

add_library(curvecast_rpc STATIC)
curvecast_sources(curvecast_rpc rpc)
target_link_libraries(curvecast_rpc
  PUBLIC curvecast_api
  PRIVATE gRPC::grpc gRPC::grpc++ gRPC::grpc++_reflection spdlog::spdlog)

include(http/viewer.cmake)
add_library(curvecast_http STATIC ${viewer_sources})
curvecast_sources(curvecast_http http)
target_link_libraries(curvecast_http
  PUBLIC curvecast_api
  PRIVATE curvecast::formats Boost::headers nlohmann_json::nlohmann_json spdlog::spdlog
    ${WSLAY_LIBRARY})
target_include_directories(curvecast_http SYSTEM PRIVATE ${WSLAY_INCLUDE_DIR})

add_executable(curvecast-server)
curvecast_sources(curvecast-server .)
target_compile_definitions(curvecast-server PRIVATE CURVECAST_VERSION="${PROJECT_VERSION}")
target_link_libraries(curvecast-server PRIVATE curvecast_http curvecast_rpc spdlog::spdlog CLI11::CLI11
  nlohmann_json::nlohmann_json)
if(CURVECAST_INSTALL)
  install(TARGETS curvecast-server)
endif()
