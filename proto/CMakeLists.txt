file(GLOB protos CONFIGURE_DEPENDS curvecast/v1/*.proto)
set(generated ${CURVECAST_INCLUDE_DIR}/curvecast/v1)
set(service ${CMAKE_CURRENT_SOURCE_DIR}/curvecast/v1/service.proto)

foreach(proto ${protos})
  cmake_path(GET proto STEM name)
  list(APPEND message_files ${generated}/${name}.pb.cc ${generated}/${name}.pb.h)
endforeach()

add_custom_command(
  OUTPUT ${message_files}
  COMMAND protobuf::protoc -I ${CMAKE_CURRENT_SOURCE_DIR}
          --cpp_out=$<$<BOOL:${CURVECAST_RUNTIME}>:lite:>${CURVECAST_INCLUDE_DIR} ${protos}
  DEPENDS ${protos}
  COMMENT "Generating messages")
add_custom_command(
  OUTPUT ${generated}/fields.h
  COMMAND ${CMAKE_COMMAND} -D protoc=$<TARGET_FILE:protobuf::protoc> -D output=${generated}/fields.h
          -P ${CMAKE_CURRENT_SOURCE_DIR}/field_lists.cmake
  DEPENDS ${protos} field_lists.cmake
  COMMENT "Generating field lists")
add_custom_target(curvecast_generated DEPENDS ${message_files} ${generated}/fields.h)

# The messages alone, so that a program can use them without gRPC.
curvecast_library(messages world)
target_sources(curvecast_messages PRIVATE ${message_files})
add_dependencies(curvecast_messages curvecast_generated)
target_include_directories(curvecast_messages PUBLIC $<BUILD_INTERFACE:${CURVECAST_INCLUDE_DIR}>)
target_link_libraries(curvecast_messages PUBLIC protobuf::libprotobuf)

# Protobuf 3 gives two arrays the same names in every file. Later releases are compiled file by file.
if(CURVECAST_RUNTIME)
  set_target_properties(curvecast_messages PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
elseif(CURVECAST_UNITY AND NOT protobuf_mode)
  set_target_properties(curvecast_messages PROPERTIES
    UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 16 UNITY_BUILD_UNIQUE_ID UNITY_ID
    UNITY_BUILD_CODE_BEFORE_INCLUDE [[
#include <google/protobuf/generated_message_reflection.h>
#define JOIN_NOW(a, b) a##b
#define JOIN(a, b) JOIN_NOW(a, b)
#define schemas JOIN(schemas_, UNITY_ID)
#define file_default_instances JOIN(file_default_instances_, UNITY_ID)]])
endif()

# gRPC's generated stubs, with which the tests play a stock client.
if(CURVECAST_PROGRAMS AND CURVECAST_TESTS)
  set(stub_files ${generated}/service.grpc.pb.cc ${generated}/service.grpc.pb.h)
  add_custom_command(
    OUTPUT ${stub_files}
    COMMAND protobuf::protoc -I ${CMAKE_CURRENT_SOURCE_DIR} --grpc_out=${CURVECAST_INCLUDE_DIR}
            --plugin=protoc-gen-grpc=$<TARGET_FILE:gRPC::grpc_cpp_plugin> ${service}
    DEPENDS ${protos}
    COMMENT "Generating stubs")
  add_library(curvecast_stubs STATIC ${stub_files})
  target_compile_options(curvecast_stubs PRIVATE -O1)
  target_link_libraries(curvecast_stubs PUBLIC curvecast_messages gRPC::grpc++)
endif()

if(CURVECAST_INSTALL)
  list(FILTER message_files INCLUDE REGEX "\\.h$")
  install(FILES ${message_files} DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/curvecast/v1)
  install(FILES ${protos} DESTINATION ${CMAKE_INSTALL_DATADIR}/curvecast/proto/curvecast/v1)
endif()
