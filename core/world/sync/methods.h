#pragma once

#include <google/protobuf/message.h>

#include <cstddef>
#include <span>
#include <string>

namespace curvecast {

// One call of service.proto. Each has a type of request to itself.
struct ServiceMethod {
  // Its place in ServiceMethods().
  size_t index;
  // Such as "curvecast.v1.QueryService", "Sample" and "/curvecast.v1.QueryService/Sample".
  std::string service;
  std::string name;
  std::string path;
  bool streams;
  // Empty ones.
  const google::protobuf::Message* request;
  const google::protobuf::Message* reply;
};

[[nodiscard]] std::span<const ServiceMethod> ServiceMethods();

// `request` must be of a type that some call takes.
[[nodiscard]] const ServiceMethod& MethodFor(const google::protobuf::Message& request);

}  // namespace curvecast
