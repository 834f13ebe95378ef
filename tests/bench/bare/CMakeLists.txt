set(generated bare.pb.cc bare.pb.h bare.grpc.pb.cc bare.grpc.pb.h)
add_custom_command(
  OUTPUT ${generated}
  COMMAND protobuf::protoc -I ${CMAKE_CURRENT_SOURCE_DIR} --cpp_out=. --grpc_out=.
          --plugin=protoc-gen-grpc=$<TARGET_FILE:gRPC::grpc_cpp_plugin> bare.proto
  DEPENDS bare.proto)
add_library(curvecast_bare STATIC EXCLUDE_FROM_ALL ${generated})
target_include_directories(curvecast_bare PUBLIC ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(curvecast_bare PUBLIC protobuf::libprotobuf gRPC::grpc++)

add_executable(curvecast-bare-server EXCLUDE_FROM_ALL)
curvecast_sources(curvecast-bare-server .)
target_link_libraries(curvecast-bare-server PRIVATE curvecast_bare curvecast_catalog)
