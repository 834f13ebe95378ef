#pragma once

#include <grpcpp/channel.h>
#include <grpcpp/client_context.h>
#include <grpcpp/impl/codegen/proto_utils.h>
#include <grpcpp/impl/rpc_method.h>
#include <grpcpp/support/sync_stream.h>

#include <chrono>
#include <memory>
#include <vector>

#include "curvecast/client/credentials.h"

namespace curvecast {

// One gRPC channel to one server, with the settings and the error messages that all calls share.
// Internal to the client library. Safe to use from any thread.
class NodeLink {
 public:
  // With `has_others` to turn to, it gives up sooner on a server that has frozen.
  NodeLink(std::string address, const ClientOptions& options, Result<Credentials> credentials,
           bool has_others);

  // Fails unless the channel is connected, or connects within the connect timeout.
  [[nodiscard]] Result<> Reach() const;

  // Adds the token, if there is one. If this fails, the call must not be made.
  [[nodiscard]] Result<> Identify(grpc::ClientContext& context) const;

  [[nodiscard]] Result<> ToResult(const grpc::Status& status) const;

  // Each makes the call that takes this type of request.
  [[nodiscard]] grpc::Status Call(grpc::ClientContext& context,
                                  const google::protobuf::Message& request,
                                  google::protobuf::Message& reply) const;
  [[nodiscard]] std::unique_ptr<grpc::ClientReader<google::protobuf::Message>> Open(
      grpc::ClientContext& context, const google::protobuf::Message& request) const;

 private:
  std::string address_;
  double connect_timeout_ms_;
  Result<Credentials> credentials_;
  std::shared_ptr<grpc::Channel> channel_;
  // In the order of ServiceMethods().
  std::vector<grpc::internal::RpcMethod> methods_;
};

[[nodiscard]] std::chrono::system_clock::time_point DeadlineAfter(double wait_ms);

}  // namespace curvecast
