#include "curvecast/server/rpc/service.h"

#include <grpcpp/impl/codegen/proto_utils.h>
#include <grpcpp/server_context.h>
#include <grpcpp/support/method_handler.h>
#include <grpcpp/support/proto_buffer_reader.h>
#include <grpcpp/support/sync_stream.h>

#include "curvecast/core/internal/stopped.h"
#include "curvecast/server/api/call_arena.h"
#include "curvecast/server/api/request_weight.h"
#include "curvecast/server/catalog/cancellable.h"

namespace curvecast {
namespace {

using grpc::ByteBuffer;
using grpc::ServerContext;
using grpc::Status;

// Even at sixty times their size, these are not worth counting.
constexpr size_t kFewBytes = 4 << 10;
// Parsing this many takes long enough to hold up a sample on the same core.
constexpr size_t kManyBytes = 64 << 10;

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

// Lets a thread of low priority pause while it parses.
class PausingReader final : public grpc::ProtoBufferReader {
 public:
  using ProtoBufferReader::ProtoBufferReader;

  bool Next(const void** data, int* size) override {
    constexpr int kBytesPerStep = 30;
    if (!ProtoBufferReader::Next(data, size)) return false;
    internal::PauseIfDue(*size / kBytesPerStep);
    return true;
  }
};

// Counts before it parses.
Result<> CountAndParse(const ServerLimits& limits, ByteBuffer& bytes, Message& request) {
  if (bytes.Length() > kFewBytes) {
    grpc::ProtoBufferReader reader(&bytes);
    if (auto ok = HoldForParsing(Weigh(reader, *request.GetDescriptor()), limits); !ok) return ok;
  }
  PausingReader reader(&bytes);
  if (!reader.status().ok())
    return Fail(ErrorCode::kInternal, "{}", reader.status().error_message());
  if (request.ParseFromZeroCopyStream(&reader)) return {};
  return Fail(ErrorCode::kInternal, "the request is no {}", std::string(request.GetTypeName()));
}

// It frees the bytes, which gRPC does not look at again.
Result<> Parse(const Route& route, const ServerLimits& limits, const Call& call, ByteBuffer& bytes,
               Message& request) {
  if (auto ok =
          route.bytes != nullptr ? CheckLimit(limits, route.bytes, bytes.Length()) : Result<>();
      !ok)
    return ok;
  const auto parse = [&](const std::stop_token&) { return CountAndParse(limits, bytes, request); };
  // Only a write's meter may be used on another thread.
  Result<> parsed = route.writes && bytes.Length() >= kManyBytes
                        ? RunCancellable([&] { return call.cancelled(); }, parse)
                        : parse({});
  bytes.Clear();
  return parsed;
}

// gRPC sends a reply after the call has ended, as slowly as the client reads. A large one keeps its
// part of the budget until then.
Result<> Encode(const Route& route, const Message& message, ByteBuffer& reply) {
  struct Encoded {
    std::string bytes;
    std::unique_ptr<CallMeter::Draw> draw;
  };
  const size_t size = message.ByteSizeLong();
  // A write has been committed by now, so it must not seem to fail.
  if (!route.writes) internal::Hold(size);
  if (size <= kFewBytes) {
    const grpc::Slice slice(size);
    message.SerializeWithCachedSizesToArray(const_cast<uint8_t*>(slice.begin()));
    reply = ByteBuffer(&slice, 1);
    return {};
  }
  auto encoded = std::make_unique<Encoded>();
  if (!message.SerializeToString(&encoded->bytes))
    return Fail(ErrorCode::kInternal, "the reply cannot be encoded");
  encoded->draw = CallMeter::Current()->HandOver(size);
  char* const data = encoded->bytes.data();
  const grpc::Slice slice(
      data, size, [](void* owner) { delete static_cast<Encoded*>(owner); }, encoded.release());
  reply = ByteBuffer(&slice, 1);
  return {};
}

Status Serve(Api& api, const Route& route, ServerContext* context, const ByteBuffer* bytes,
             const MessageSink& sink) {
  RpcCall call(context);
  const Result<> done = api.metrics().Count(*route.method->request, [&] {
    return api.Metered(route, call, bytes->Length(), [&] {
      CallArena arena;
      Message* const request = arena.New(*route.method->request);
      return Parse(route, api.limits(), call, const_cast<ByteBuffer&>(*bytes), *request)
          .and_then([&] { return api.Admit(route, call, *request); })
          .and_then([&] { return api.Run(route, call, *request, sink); });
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
    return Serve(*to, route, context, request,
                 [&](const Message& message) { return Encode(route, message, *reply); });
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
