#include "curvecast/client/node_link.h"

#include <grpc/grpc.h>
#include <grpcpp/create_channel.h>
#include <grpcpp/impl/client_unary_call.h>

#include <chrono>
#include <utility>

#include "curvecast/core/world/sync/methods.h"
#include "curvecast/core/world/sync/token.h"
#include "curvecast/core/world/sync/waiting.h"

namespace curvecast {
namespace {

std::shared_ptr<grpc::Channel> OpenChannel(const std::string& address,
                                           const std::shared_ptr<grpc::ChannelCredentials>& tls,
                                           bool has_others) {
  // Never undone: after a large message, gRPC's own teardown can wait ten seconds for a poller.
  grpc_init();
  grpc::ChannelArguments arguments;
  // The server bounds its replies, but one asset may be larger than gRPC's default of 4 MiB.
  arguments.SetMaxReceiveMessageSize(-1);
  // Notice a server that has vanished or frozen. The server allows pings this often.
  arguments.SetInt(GRPC_ARG_KEEPALIVE_TIME_MS, has_others ? 2'000 : 5'000);
  // Newer gRPC times pings by `ping_timeout_ms`, which is a minute by default.
  for (const char* timeout : {GRPC_ARG_KEEPALIVE_TIMEOUT_MS, "grpc.http2.ping_timeout_ms"}) {
    arguments.SetInt(timeout, has_others ? 2'000 : 10'000);
  }
  arguments.SetInt(GRPC_ARG_HTTP2_MAX_PINGS_WITHOUT_DATA, 0);
  // Left to itself, gRPC keeps widening the window of a reader that is slower than the server, and
  // a long bake piles up in memory.
  arguments.SetInt(GRPC_ARG_HTTP2_BDP_PROBE, 0);
  // Without that probe, frames would stay at 16 KiB.
  arguments.SetInt(GRPC_ARG_HTTP2_MAX_FRAME_SIZE, 4 << 20);
  arguments.SetInt(GRPC_ARG_HTTP2_STREAM_LOOKAHEAD_BYTES, 4 << 20);
  // By default the wait between attempts grows to two minutes.
  arguments.SetInt(GRPC_ARG_INITIAL_RECONNECT_BACKOFF_MS, 100);
  arguments.SetInt(GRPC_ARG_MAX_RECONNECT_BACKOFF_MS, 1'000);
  // Without this, channels to one address share a socket, and one's bulk delays the other's calls.
  arguments.SetInt(GRPC_ARG_USE_LOCAL_SUBCHANNEL_POOL, 1);
  // A web proxy in the environment is not meant for a server on the studio's own network.
  arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
  arguments.SetInt(GRPC_ARG_ENABLE_RETRIES, 0);
  return grpc::CreateCustomChannel(address, tls ? tls : grpc::InsecureChannelCredentials(),
                                   arguments);
}

}  // namespace

NodeLink::NodeLink(std::string address, const ClientOptions& options,
                   Result<Credentials> credentials, bool has_others)
    : address_(std::move(address)),
      connect_timeout_ms_(options.connect_timeout_ms),
      credentials_(std::move(credentials)),
      channel_(OpenChannel(address_, credentials_ ? credentials_->tls : nullptr, has_others)) {
  using grpc::internal::RpcMethod;
  for (const ServiceMethod& method : ServiceMethods()) {
    methods_.emplace_back(method.path.c_str(),
                          method.streams ? RpcMethod::SERVER_STREAMING : RpcMethod::NORMAL_RPC,
                          channel_);
  }
}

// These two do what gRPC's generated stubs do, which take long to compile.
grpc::Status NodeLink::Call(grpc::ClientContext& context, const google::protobuf::Message& request,
                            google::protobuf::Message& reply) const {
  return grpc::internal::BlockingUnaryCall(channel_.get(), methods_[MethodFor(request).index],
                                           &context, request, &reply);
}

std::unique_ptr<grpc::ClientReader<google::protobuf::Message>> NodeLink::Open(
    grpc::ClientContext& context, const google::protobuf::Message& request) const {
  using Factory = grpc::internal::ClientReaderFactory<google::protobuf::Message>;
  return std::unique_ptr<grpc::ClientReader<google::protobuf::Message>>(
      Factory::Create(channel_.get(), methods_[MethodFor(request).index], &context, request));
}

Result<> NodeLink::Reach() const {
  if (!credentials_) return Forward(credentials_);
  grpc_connectivity_state state = channel_->GetState(/*try_to_connect=*/true);
  if (state == GRPC_CHANNEL_READY) return {};

  // A channel that has failed reconnects only while someone waits on it, so wait a little.
  constexpr double kRetryWaitMs = 50;
  const auto deadline =
      DeadlineAfter(state == GRPC_CHANNEL_TRANSIENT_FAILURE ? kRetryWaitMs : connect_timeout_ms_);
  while (channel_->WaitForStateChange(state, deadline)) {
    state = channel_->GetState(/*try_to_connect=*/true);
    if (state == GRPC_CHANNEL_READY) return {};
    if (state == GRPC_CHANNEL_TRANSIENT_FAILURE) break;
  }
  if (credentials_->tls) {
    return Fail(ErrorCode::kUnavailable,
                "No TLS connection to {}: no server is there, it has no TLS, its certificate is "
                "not trusted for that name, or it wants another client certificate",
                address_);
  }
  return Fail(ErrorCode::kUnavailable,
              "No server at {0}. Start one with: curvecast-server --listen {0}", address_);
}

Result<> NodeLink::Identify(grpc::ClientContext& context) const {
  if (!credentials_) return Forward(credentials_);
  if (!credentials_->authorization.empty()) {
    context.AddMetadata(std::string(kAuthorizationHeader), credentials_->authorization);
  }
  return {};
}

Result<> NodeLink::ToResult(const grpc::Status& status) const {
  if (status.ok()) return {};
  const auto code = static_cast<ErrorCode>(status.error_code());
  if (code == ErrorCode::kUnavailable || code == ErrorCode::kDeadlineExceeded) {
    return Fail(code, "server at {}: {}", address_, status.error_message());
  }
  if (status.error_message().starts_with("Received message larger than max")) {
    return Fail(code, "the request has more bytes than the server takes; split it. {}",
                status.error_message());
  }
  return Failure(Error{code, status.error_message()});
}

std::chrono::system_clock::time_point DeadlineAfter(double wait_ms) {
  return std::chrono::system_clock::now() + BoundedWait(wait_ms);
}

}  // namespace curvecast
