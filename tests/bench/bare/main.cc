// Usage: curvecast-bare-server DATABASE
// Serves bare.proto on a free loopback port until it is killed.

#include <absl/synchronization/mutex.h>
#include <grpcpp/server.h>
#include <grpcpp/server_builder.h>
#include <unistd.h>

#include <cstdio>
#include <mutex>
#include <utility>
#include <vector>

#include "bare.grpc.pb.h"
#include "curvecast/tests/bench/bare/steps.h"

namespace curvecast::bare {
namespace {

using grpc::ServerContext;
using grpc::Status;
using Writer = grpc::ServerWriter<Payload>;

Payload PayloadFor(const Order& order) {
  Payload payload;
  payload.mutable_data()->resize(order.reply_bytes());
  const std::string name(order.name_bytes(), 'n');
  for (uint32_t i = 0; i < order.names(); ++i) payload.add_names(name);
  return payload;
}

class BareService final : public Bare::Service {
 public:
  explicit BareService(Sqlite database) : database_(std::move(database)) {}

  Status Call(ServerContext* /*context*/, const Order* order, Payload* reply) override {
    *reply = PayloadFor(*order);
    return Status::OK;
  }

  Status Stream(ServerContext* /*context*/, const Order* order, Writer* writer) override {
    const Payload payload = PayloadFor(*order);
    for (uint32_t i = 0; i < order->count(); ++i) {
      if (!writer->Write(payload)) return Status::CANCELLED;
    }
    return Status::OK;
  }

  // The thread sleeps for good. Announce writes to all the streams, so none has to be woken.
  Status Listen(ServerContext* /*context*/, const Order* /*order*/, Writer* writer) override {
    {
      const std::lock_guard lock(mutex_);
      listeners_.push_back(writer);
      writer->Write({});
    }
    while (true) pause();
  }

  Status Announce(ServerContext* /*context*/, const Order* order, Payload* /*reply*/) override {
    const Payload payload = PayloadFor(*order);
    const std::lock_guard lock(mutex_);
    for (Writer* listener : listeners_) listener->Write(payload);
    return Status::OK;
  }

  Status Publish(ServerContext* /*context*/, const Order* order, Payload* /*reply*/) override {
    Payload payload;
    payload.set_data(order->padding());
    const std::lock_guard lock(mutex_);
    if (!CompilePoints(payload.data()) || !Commit(database_, payload.data()))
      return {grpc::StatusCode::INTERNAL, "it cannot be compiled or stored"};
    for (Writer* listener : listeners_) listener->Write(payload);
    return Status::OK;
  }

 private:
  Sqlite database_;
  std::mutex mutex_;
  std::vector<Writer*> listeners_;
};

}  // namespace
}  // namespace curvecast::bare

int main(int argc, char** argv) {
  if (argc != 2) return 2;
  auto database = curvecast::bare::OpenLog(argv[1]);
  if (!database) return 1;
  absl::SetMutexDeadlockDetectionMode(absl::OnDeadlockCycle::kIgnore);  // As the real server does.
  curvecast::bare::BareService service(std::move(*database));
  grpc::ServerBuilder builder;
  int port = 0;
  builder.AddListeningPort("127.0.0.1:0", grpc::InsecureServerCredentials(), &port);
  builder.RegisterService(&service);
  const auto server = builder.BuildAndStart();
  if (!server) return 1;
  std::printf("listening on 127.0.0.1:%d\n", port);
  std::fflush(stdout);
  server->Wait();
}
