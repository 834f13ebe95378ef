#include "curvecast/server/rpc/rpc_server.h"

#include <absl/synchronization/mutex.h>
#include <grpc/grpc.h>
#include <grpcpp/ext/proto_server_reflection_plugin.h>
#include <grpcpp/health_check_service_interface.h>
#include <grpcpp/server.h>
#include <grpcpp/server_builder.h>

#include <chrono>
#include <functional>
#include <thread>

#include "curvecast/core/world/sync/waiting.h"
#include "curvecast/server/api/address.h"
#include "curvecast/server/rpc/service.h"
#include "curvecast/server/rpc/tls_credentials.h"

namespace curvecast {
namespace {

// Without a deadline, shutting down waits for ever on an open stream.
constexpr std::chrono::seconds kGracePeriod(1);

void Configure(grpc::ServerBuilder& builder) {
  // By default a second server would silently share the port.
  builder.AddChannelArgument(GRPC_ARG_ALLOW_REUSEPORT, 0);
  // Drop clients that have vanished, and let clients ping without getting `too_many_pings`.
  builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_TIME_MS, 20'000);
  builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_TIMEOUT_MS, 60'000);
  builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_PERMIT_WITHOUT_CALLS, 1);
  builder.AddChannelArgument(GRPC_ARG_HTTP2_MAX_PINGS_WITHOUT_DATA, 0);
  builder.AddChannelArgument(GRPC_ARG_HTTP2_MIN_RECV_PING_INTERVAL_WITHOUT_DATA_MS, 1'000);
}

class RunningServer final : public RpcServer {
 public:
  explicit RunningServer(Api& api) : api_(api), service_(api) {}

  ~RunningServer() override {
    if (!server_) return;
    health_reporter_ = {};
    server_->GetHealthCheckService()->Shutdown();
    api_.EndWatches();
    server_->Shutdown(std::chrono::system_clock::now() + kGracePeriod);
  }

  Result<> Listen(const std::string& address,
                  const std::shared_ptr<const CurrentCertificate>& tls) {
    // gRPC itself would take a missing port as 443, and a large one modulo 65536.
    const auto parts = SplitAddress(address);
    if (!parts) {
      return InvalidArgument("cannot listen on \"{}\": must be HOST:PORT, as in 127.0.0.1:7420",
                             address);
    }
    // Debian's Abseil is a debug build, which looks for deadlocks under one lock for all threads.
    absl::SetMutexDeadlockDetectionMode(absl::OnDeadlockCycle::kIgnore);
    // Never undone: after a stalled stream, gRPC's own teardown waits ten seconds for a poller.
    grpc_init();
    grpc::EnableDefaultHealthCheckService(true);
    grpc::reflection::InitProtoReflectionServerBuilderPlugin();

    grpc::ServerBuilder builder;
    Configure(builder);
    builder.SetMaxReceiveMessageSize(static_cast<int>(api_.limits().request_bytes));
    int port = 0;
    credentials_ = tls ? NewTlsCredentials(tls) : grpc::InsecureServerCredentials();
    builder.AddListeningPort(address, credentials_, &port);
    builder.RegisterService(&service_);
    server_ = builder.BuildAndStart();
    if (!server_) {
      return Fail(ErrorCode::kUnavailable,
                  "cannot listen on {}: the port is in use, or the address is not this machine's{}",
                  address, tls ? ", or gRPC refuses the certificate or its key" : "");
    }
    for (const ServiceMethod& method : ServiceMethods()) {
      server_->GetHealthCheckService()->SetServingStatus(method.service, true);
    }
    health_reporter_ = std::jthread(std::bind_front(&RunningServer::KeepReportingHealth, this));
    address_ = fmt::format("{}:{}", parts->host, port);
    return {};
  }

  [[nodiscard]] const std::string& address() const override { return address_; }

 private:
  void KeepReportingHealth(const std::stop_token& stop) {
    constexpr std::chrono::milliseconds kLookEvery(100);
    bool serving = true;
    do {
      if (api_.IsReady() == serving) continue;
      serving = !serving;
      server_->GetHealthCheckService()->SetServingStatus(serving);
    } while (SleepUnlessStopped(stop, kLookEvery));
  }

  Api& api_;
  RpcService service_;
  std::shared_ptr<grpc::ServerCredentials> credentials_;
  std::unique_ptr<grpc::Server> server_;
  std::string address_;
  std::jthread health_reporter_;
};

}  // namespace

Result<std::unique_ptr<RpcServer>> RpcServer::Start(
    Api& api, const std::string& address, const std::shared_ptr<const CurrentCertificate>& tls) {
  auto server = std::make_unique<RunningServer>(api);
  if (auto listening = server->Listen(address, tls); !listening) return Forward(listening);
  return server;
}

}  // namespace curvecast
