#pragma once

#include <grpcpp/channel.h>
#include <grpcpp/client_context.h>

#include <memory>

#include "curvecast/client/client.h"
#include "curvecast/v1/service.grpc.pb.h"

namespace curvecast {

// One gRPC channel to a server, with the settings and the error messages that all calls share.
// Internal to the client library. Safe to use from any thread.
class Connection {
 public:
  explicit Connection(ClientOptions options);

  // Fails unless the channel is connected, or connects within the connect timeout.
  [[nodiscard]] Result<> Reach() const;

  [[nodiscard]] Result<> ToResult(const grpc::Status& status) const;

  template <typename Stub, typename Request, typename Response>
  [[nodiscard]] Result<Response> Call(Stub& stub,
                                      grpc::Status (Stub::*method)(grpc::ClientContext*,
                                                                   const Request&, Response*),
                                      const Request& request) const {
    if (auto reached = Reach(); !reached) return Forward(reached);
    grpc::ClientContext context;
    context.set_deadline(After(options_.timeout_ms));
    Response response;
    if (auto done = ToResult((stub.*method)(&context, request, &response)); !done) {
      return Forward(done);
    }
    return response;
  }

  // Hands each reply to `take`. If that fails, or `stop` is requested, the call is cancelled.
  template <typename Stub, typename Request, typename Response>
  [[nodiscard]] Result<> Stream(Stub& stub,
                                std::unique_ptr<grpc::ClientReader<Response>> (Stub::*method)(
                                    grpc::ClientContext*, const Request&),
                                const Request& request,
                                const std::function<Result<>(const Response&)>& take,
                                const std::stop_token& stop = {}) const {
    if (auto reached = Reach(); !reached) return reached;
    grpc::ClientContext context;
    const std::stop_callback cancel(stop, [&] { context.TryCancel(); });
    const auto reader = (stub.*method)(&context, request);
    Result<> taken;
    for (Response response; taken && reader->Read(&response);) taken = take(response);
    if (!taken) context.TryCancel();
    const grpc::Status status = reader->Finish();
    return taken ? ToResult(status) : taken;
  }

  [[nodiscard]] v1::SyncService::Stub& sync() const { return *sync_; }
  [[nodiscard]] v1::CatalogService::Stub& catalog() const { return *catalog_; }
  [[nodiscard]] v1::QueryService::Stub& query() const { return *query_; }

 private:
  static std::chrono::system_clock::time_point After(double wait_ms);

  ClientOptions options_;
  std::shared_ptr<grpc::Channel> channel_;
  std::unique_ptr<v1::CatalogService::Stub> catalog_;
  std::unique_ptr<v1::QueryService::Stub> query_;
  std::unique_ptr<v1::SyncService::Stub> sync_;
};

}  // namespace curvecast
