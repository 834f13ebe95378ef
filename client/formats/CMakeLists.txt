find_package(absl REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(pugixml REQUIRED)
find_package(RapidJSON REQUIRED)
find_package(ZLIB REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(yaml REQUIRED IMPORTED_TARGET GLOBAL yaml-0.1)

add_library(curvecast_formats STATIC)
add_library(curvecast::formats ALIAS curvecast_formats)
curvecast_sources(curvecast_formats . export import "import/*" json keys table text)
# The fuzz targets replace a function of this at link time.
set_source_files_properties(import/source_file.cc PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_include_directories(curvecast_formats SYSTEM PRIVATE ${RAPIDJSON_INCLUDE_DIRS})
target_link_libraries(curvecast_formats PUBLIC curvecast::world absl::strings
  PRIVATE nlohmann_json::nlohmann_json pugixml::pugixml PkgConfig::yaml ZLIB::ZLIB)
