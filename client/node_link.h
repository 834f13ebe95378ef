#pragma once

#include <grpcpp/channel.h>
#include <grpcpp/client_context.h>

#include <chrono>
#include <memory>
#include <tuple>

#include "curvecast/client/credentials.h"
#include "curvecast/v1/service.grpc.pb.h"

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

  template <typename Stub>
  [[nodiscard]] Stub& stub() const {
    return *std::get<std::unique_ptr<Stub>>(stubs_);
  }

 private:
  std::string address_;
  double connect_timeout_ms_;
  Result<Credentials> credentials_;
  std::shared_ptr<grpc::Channel> channel_;
  std::tuple<std::unique_ptr<v1::CatalogService::Stub>, std::unique_ptr<v1::QueryService::Stub>,
             std::unique_ptr<v1::SyncService::Stub>>
      stubs_;
};

[[nodiscard]] std::chrono::system_clock::time_point DeadlineAfter(double wait_ms);

}  // namespace curvecast
