# A project of its own, for clang. Only the parsers are compiled here; the messages and the
# evaluator come ready-made from build/.
cmake_minimum_required(VERSION 3.25)
project(curvecast_fuzz LANGUAGES C CXX)
include(../wrap.cmake)

cmake_path(SET root NORMALIZE ${PROJECT_SOURCE_DIR}/../../../)
foreach(package absl fmt hwy nlohmann_json OpenSSL PkgConfig PostgreSQL Protobuf pugixml spdlog
        SQLite3 ZLIB)
  find_package(${package} REQUIRED)
endforeach()
pkg_check_modules(yaml REQUIRED IMPORTED_TARGET yaml-0.1)

set(CMAKE_CXX_STANDARD 20)
include_directories(${root}build/include)
add_compile_definitions(NDEBUG _GLIBCXX_ASSERTIONS)
add_compile_options(-O1 -gline-tables-only -fsanitize=fuzzer-no-link,address)

file(GLOB_RECURSE parsers CONFIGURE_DEPENDS ${root}client/formats/*.cc)
list(FILTER parsers EXCLUDE REGEX /formats/export/)
set(others server/api/access/folders.cc server/api/access/tokens.cc server/api/request_weight.cc
    server/api/server_limits.cc server/catalog/cancellable.cc)
foreach(name assets/long_list assets/name publish/checks publish/draft publish/patches
        publish/replacements revisions/asset_version revisions/record sync/pack)
  list(APPEND others core/world/${name}.cc)
endforeach()
foreach(name connections import_request json reply socket status sync_messages transport websocket
        websocket_handshake)
  list(APPEND others server/http/${name}.cc)
endforeach()
foreach(name postgres_url sql_store sql_store_late sql_store_links sql_store_reclaiming sqlite
        sqlite_folder sqlite_store)
  list(APPEND others server/store/${name}.cc)
endforeach()
list(TRANSFORM others PREPEND ${root})
add_library(parsers STATIC ${parsers} ${curvecast_fuzzed_cli} ${others})
target_link_libraries(parsers PUBLIC
  ${root}build/core/world/libcurvecast_publish.a
  ${root}build/core/world/libcurvecast_queries.a ${root}build/core/world/libcurvecast_mirror.a
  ${root}build/proto/libcurvecast_messages.a
  ${root}build/core/libcurvecast_core.a
  fmt::fmt hwy::hwy nlohmann_json::nlohmann_json protobuf::libprotobuf pugixml::pugixml
  absl::strings PkgConfig::yaml ZLIB::ZLIB OpenSSL::SSL PostgreSQL::PostgreSQL spdlog::spdlog wslay
  SQLite::SQLite3)

file(GLOB targets CONFIGURE_DEPENDS ${root}tests/fuzz/*.cc)
list(FILTER targets EXCLUDE REGEX _test.cc$)
add_executable(curvecast-fuzz main.cc ${targets})
curvecast_fuzz_targets(curvecast-fuzz)
target_link_libraries(curvecast-fuzz PRIVATE parsers)
# The ready-made libraries have the sources from core/ too, in batches with others that are
# needed. The instrumented copies come first, and win.
target_link_options(curvecast-fuzz PRIVATE -fsanitize=fuzzer,address LINKER:-z,muldefs)
