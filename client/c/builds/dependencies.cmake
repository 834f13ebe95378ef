# The targets that find_package would give, made from the host's headers and from the source packages
# in CURVECAST_SOURCES.

foreach(package fmt tl-expected hwy zlib)
  file(TOUCH ${CMAKE_FIND_PACKAGE_REDIRECTS_DIR}/${package}-config.cmake)
endforeach()

# A cross compiler must not see the rest of the host's headers.
set(borrowed ${PROJECT_BINARY_DIR}/borrowed)
file(MAKE_DIRECTORY ${borrowed})
foreach(folder boost fmt tl)
  file(CREATE_LINK /usr/include/${folder} ${borrowed}/${folder} SYMBOLIC)
endforeach()
file(CREATE_LINK ${CURVECAST_SOURCES}/protobuf/src/google ${borrowed}/google SYMBOLIC)
file(CREATE_LINK ${CURVECAST_SOURCES}/zlib ${borrowed}/zlib SYMBOLIC)
include_directories(SYSTEM ${borrowed})

add_library(tl::expected INTERFACE IMPORTED)
add_library(Threads::Threads INTERFACE IMPORTED)

# No message is localised, so fmt needs no <locale>.
add_library(fmt STATIC ${builds}/fmt_library.cc)
add_library(fmt::fmt ALIAS fmt)
target_compile_definitions(fmt PUBLIC "FMT_STATIC_THOUSANDS_SEPARATOR=','" FMT_USE_FLOAT128=0
  FMT_USE_LONG_DOUBLE=0)

add_library(crc32 STATIC ${borrowed}/zlib/crc32.c)
add_library(ZLIB::ZLIB ALIAS crc32)
target_compile_definitions(crc32 PUBLIC Z_SOLO)
target_compile_options(crc32 PRIVATE -w)
target_include_directories(crc32 SYSTEM PUBLIC ${borrowed}/zlib)

add_executable(protobuf::protoc IMPORTED)
find_program(CURVECAST_PROTOC protoc REQUIRED)
set_target_properties(protobuf::protoc PROPERTIES IMPORTED_LOCATION ${CURVECAST_PROTOC})

set(lite_sources
  arena arenastring generated_enum_util generated_message_util implicit_weak_message map
  message_lite parse_context repeated_field repeated_ptr_field wire_format_lite
  io/coded_stream io/strtod io/zero_copy_stream io/zero_copy_stream_impl_lite
  stubs/common stubs/int128 stubs/status stubs/stringpiece stubs/stringprintf
  stubs/structurally_valid stubs/strutil)
if(WIN32)
  # This linker wants every name defined, even in the code that it drops.
  list(APPEND lite_sources extension_set io/io_win32 io/zero_copy_stream_impl)
endif()
list(TRANSFORM lite_sources REPLACE ".+" "${borrowed}/google/protobuf/\\0.cc")
add_library(protobuf_lite STATIC ${lite_sources})
add_library(protobuf::libprotobuf ALIAS protobuf_lite)
set_target_properties(protobuf_lite PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
# Above the highest level, so that bad bytes write nothing to the game's standard error.
target_compile_definitions(protobuf_lite PRIVATE GOOGLE_PROTOBUF_MIN_LOG_LEVEL=4)
# Otherwise it forces its helpers in line, into each field of each message.
target_compile_definitions(protobuf_lite PUBLIC PROTOBUF_NO_INLINE)
# <windows.h> would define ERROR and GetMessage, which are names in Protobuf.
target_compile_definitions(protobuf_lite PRIVATE "$<$<BOOL:${WIN32}>:NOGDI;NOUSER>")
target_compile_options(protobuf_lite PRIVATE -w)

if(CURVECAST_RUNTIME STREQUAL "wasm")
  add_library(hwy::hwy INTERFACE IMPORTED)
  target_compile_definitions(hwy::hwy INTERFACE HWY_COMPILE_ONLY_STATIC)
else()
  file(CREATE_LINK ${CURVECAST_SOURCES}/highway/hwy ${borrowed}/hwy SYMBOLIC)
  add_library(hwy STATIC ${borrowed}/hwy/per_target.cc ${borrowed}/hwy/targets.cc)
  add_library(hwy::hwy ALIAS hwy)
  target_compile_definitions(hwy PUBLIC HWY_STATIC_DEFINE)
endif()
