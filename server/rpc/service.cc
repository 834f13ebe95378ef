#include "curvecast/server/rpc/service.h"

#include <grpcpp/impl/codegen/proto_utils.h>
#include <grpcpp/server_context.h>
#include <grpcpp/support/method_handler.h>
#include <grpcpp/support/sync_stream.h>

#include "curvecast/core/internal/stopped.h"

namespace curvecast {
namespace {

using grpc::ByteBuffer;
using grpc::ServerContext;
using grpc::Status;
using Codec = grpc::SerializationTraits<Message>;

class RpcCall final : public Call {
 public:
  explicit RpcCall(const ServerContext* context) : context_(context) {}

  [[nodiscard]] std::string peer() const override { return context_->peer(); }
  [[nodiscard]] bool cancelled() const override { return context_->IsCancelled(); }
  [[nodiscard]] std::optional<std::string_view> Header(std::string_view name) const override {
    const auto& headers = context_->client_metadata();
    const auto found = headers.find({name.data(), name.size()});
    if (found == headers.end()) return std::nullopt;
    return std::string_view(found->second.data(), found->second.size());
  }

 private:
  const ServerContext* context_;
};

Status Serve(Api& api, const Route& route, ServerContext* context, const ByteBuffer* bytes,
             const MessageSink& sink) {
  const std::unique_ptr<Message> request(route.method->request->New());
  // Parsing frees the bytes, which gRPC does not look at again.
  if (Status parsed = Codec::Deserialize(const_cast<ByteBuffer*>(bytes), request.get());
      !parsed.ok()) {
    return parsed;
  }
  RpcCall call(context);
  const Result<> done = api.metrics().Count(*request, [&] {
    return api.Admit(route, call, *request).and_then([&] {
      return api.Run(route, call, *request, sink);
    });
  });
  if (const auto seen = api.SeenAfter(call)) {
    context->AddTrailingMetadata(std::string(kSeenHeader), *seen);
  }
  if (done) return Status::OK;
  return {static_cast<grpc::StatusCode>(done.error().code), done.error().message};
}

grpc::internal::MethodHandler* NewReplyHandler(Api& api, const Route& route) {
  const auto handle = [&route](Api* to, ServerContext* context, const ByteBuffer* request,
                               ByteBuffer* reply) {
    return Serve(*to, route, context, request, [&](const Message& message) -> Result<> {
      bool owned = false;
      const Status written = Codec::Serialize(message, reply, &owned);
      if (written.ok()) return {};
      return Fail(ErrorCode::kInternal, "{}", written.error_message());
    });
  };
  return new grpc::internal::RpcMethodHandler<Api, ByteBuffer, ByteBuffer>(handle, &api);
}

grpc::internal::MethodHandler* NewStreamHandler(Api& api, const Route& route) {
  const auto handle = [&route](Api* to, ServerContext* context, const ByteBuffer* request,
                               grpc::ServerWriter<Message>* writer) {
    // Writing waits while the client is behind, and fails once the call is cancelled or out of
    // time.
    return Serve(*to, route, context, request, [writer](const Message& message) -> Result<> {
      if (writer->Write(message)) return {};
      return Stopped();
    });
  };
  return new grpc::internal::ServerStreamingHandler<Api, ByteBuffer, Message>(handle, &api);
}

}  // namespace

// This is what gRPC's generated services do, one method at a time.
RpcService::RpcService(Api& api) {
  using grpc::internal::RpcMethod;
  for (const Route& route : Routes()) {
    const bool streams = route.method->streams;
    AddMethod(new grpc::internal::RpcServiceMethod(
        route.method->path.c_str(), streams ? RpcMethod::SERVER_STREAMING : RpcMethod::NORMAL_RPC,
        streams ? NewStreamHandler(api, route) : NewReplyHandler(api, route)));
  }
}

}  // namespace curvecast
