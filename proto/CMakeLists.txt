file(GLOB protos CONFIGURE_DEPENDS curvecast/v1/*.proto)
set(generated ${CURVECAST_INCLUDE_DIR}/curvecast/v1)
set(service ${CMAKE_CURRENT_SOURCE_DIR}/curvecast/v1/service.proto)

foreach(proto ${protos})
  cmake_path(GET proto STEM name)
  list(APPEND message_files ${generated}/${name}.pb.cc ${generated}/${name}.pb.h)
endforeach()
set(stub_files ${generated}/service.grpc.pb.cc ${generated}/service.grpc.pb.h)

add_custom_command(
  OUTPUT ${message_files} ${stub_files}
  COMMAND protobuf::protoc -I ${CMAKE_CURRENT_SOURCE_DIR} --cpp_out=${CURVECAST_INCLUDE_DIR}
          ${protos}
  COMMAND protobuf::protoc -I ${CMAKE_CURRENT_SOURCE_DIR} --grpc_out=${CURVECAST_INCLUDE_DIR}
          --plugin=protoc-gen-grpc=$<TARGET_FILE:gRPC::grpc_cpp_plugin> ${service}
  DEPENDS ${protos}
  COMMENT "Generating messages and stubs")
add_custom_target(curvecast_generated DEPENDS ${message_files} ${stub_files})

# The messages alone, so that a program can use them without gRPC.
curvecast_library(messages world)
target_sources(curvecast_messages PRIVATE ${message_files})
add_dependencies(curvecast_messages curvecast_generated)
target_include_directories(curvecast_messages PUBLIC $<BUILD_INTERFACE:${CURVECAST_INCLUDE_DIR}>)
target_link_libraries(curvecast_messages PUBLIC protobuf::libprotobuf)

curvecast_library(stubs client)
target_sources(curvecast_stubs PRIVATE ${stub_files})
add_dependencies(curvecast_stubs curvecast_generated)
target_link_libraries(curvecast_stubs PUBLIC curvecast_messages gRPC::grpc++)
# No code refers to the descriptor of service.proto, so the linker would leave it out, and gRPC's
# reflection could not describe the services.
target_link_options(curvecast_stubs INTERFACE
  LINKER:-u,descriptor_table_curvecast_2fv1_2fservice_2eproto)

if(CURVECAST_INSTALL)
  list(FILTER message_files INCLUDE REGEX "\\.h$")
  install(FILES ${message_files} DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/curvecast/v1)
  install(FILES ${protos} DESTINATION ${CMAKE_INSTALL_DATADIR}/curvecast/proto/curvecast/v1)
endif()
