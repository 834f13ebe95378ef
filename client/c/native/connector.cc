// Pumps a replica's link over WebSockets, on threads of its own.

#include <boost/asio/executor_work_guard.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/steady_timer.hpp>
#include <condition_variable>
#include <map>
#include <thread>

#include "curvecast/client/c/boundary.h"
#include "curvecast/client/c/native/web_socket.h"
#include "curvecast/client/c/replica.h"
#include "curvecast/core/world/sync/waiting.h"

namespace curvecast::c {
namespace {

// A thread that runs what is posted to it until it is stopped.
class Loop {
 public:
  // What a task throws, such as for want of memory, goes to `failed`.
  void Start(std::function<void(const char*)> failed) {
    thread_ = std::thread([this, failed = std::move(failed)] {
      const auto busy = boost::asio::make_work_guard(context_);
      while (!context_.stopped()) {
        try {
          context_.run();
        } catch (const std::exception& error) {
          failed(error.what());
        }
      }
    });
  }

  void Stop() {
    context_.stop();
    if (thread_.joinable()) thread_.join();
  }

  ~Loop() { Stop(); }

  [[nodiscard]] boost::asio::io_context& context() { return context_; }
  void Post(std::function<void()> task) { boost::asio::post(context_, std::move(task)); }

 private:
  boost::asio::io_context context_;
  std::thread thread_;
};

// One thread has the sockets. The other takes the watch's messages, so that no probe waits for a
// compile.
class Connector final : public ReplicaHandle {
 public:
  explicit Connector(LinkOptions options)
      : ReplicaHandle(std::make_shared<Replica>(std::move(options), curvecast_local_ms)) {
    connects = true;
  }

  ~Connector() override {
    compiling_.Stop();
    network_.Stop();
  }

  void Start() {
    const auto start_again = [this](const char* reason) {
      replica->Abandon(reason);
      network_.Post([this] { Pump(); });
    };
    compiling_.Start(start_again);
    network_.Start(start_again);
    network_.Post([this] { Pump(); });
  }

  Result<> WaitUntilReady(double timeout_ms) {
    std::unique_lock lock(mutex_);
    curvecast_state state{};
    pumped_.wait_for(lock, BoundedWait(timeout_ms), [&] {
      state = replica->State();
      return state.ready != 0 || state.refused != 0;
    });
    if (state.ready != 0) return {};
    return replica->Connection().and_then([]() -> Result<> {
      return Fail(ErrorCode::kUnavailable, "the catalog or the time is still on its way");
    });
  }

 private:
  void Pump() {
    for (Link::Step next{{CURVECAST_SEND}}; next.step.action != CURVECAST_WAIT;) {
      std::ignore = replica->NextStep(curvecast_local_ms(), [&](const Link::Step& step) {
        next = step;
        return Result<>();
      });
      Take(next);
    }
    const std::lock_guard lock(mutex_);
    pumped_.notify_all();
  }

  void Take(Link::Step& next) {
    const curvecast_step& step = next.step;
    const auto socket = sockets_.find(step.socket);
    if (step.action == CURVECAST_OPEN) {
      Open(step.socket, next.bytes, step.for_probes != 0);
    } else if (step.action == CURVECAST_WAIT) {
      timer_.expires_after(BoundedWait(step.wake_ms - curvecast_local_ms()));
      timer_.async_wait([this](boost::system::error_code cancelled) {
        if (!cancelled) Pump();
      });
    } else if (socket != sockets_.end() && step.action == CURVECAST_SEND) {
      socket->second->Send(std::move(next.bytes));
    } else if (socket != sockets_.end()) {
      socket->second->Close();
      sockets_.erase(socket);
    }
  }

  void Open(uint32_t id, const std::string& url, bool for_probes) {
    const auto opened = [this, id] {
      replica->Opened(id, curvecast_local_ms());
      ReadOn(id);
    };
    const auto received = [this, id, for_probes](std::string bytes) {
      // A failure restarts the link, which then reports it.
      auto take = [this, id, bytes = std::move(bytes), arrived_ms = curvecast_local_ms()] {
        std::ignore = replica->Received(id, bytes, arrived_ms);
        network_.Post([this, id] { ReadOn(id); });
      };
      for_probes ? take() : compiling_.Post(std::move(take));
    };
    const auto closed = [this, id](const std::string& reason) {
      replica->Closed(id, reason, curvecast_local_ms());
      sockets_.erase(id);
      Pump();
    };
    sockets_[id] =
        WebSocket::Open(network_.context(), *ReadSyncUrl(url), {opened, received, closed});
  }

  void ReadOn(uint32_t id) {
    if (const auto socket = sockets_.find(id); socket != sockets_.end()) socket->second->Read();
    Pump();
  }

  std::mutex mutex_;
  std::condition_variable pumped_;
  Loop network_;
  Loop compiling_;
  // These are the network thread's.
  boost::asio::steady_timer timer_{network_.context()};
  std::map<uint32_t, std::shared_ptr<WebSocket>> sockets_;
};

}  // namespace
}  // namespace curvecast::c

using namespace curvecast;
using namespace curvecast::c;

curvecast_status curvecast_connect(const curvecast_options* options, curvecast_replica* replica) {
  return Guarded([&]() -> Result<> {
    if (replica == nullptr) return IsNull("replica");
    *replica = {};
    auto read = LinkOptions::Read(options);
    if (!read) return Forward(read);
    if (std::ranges::any_of(read->nodes, &SyncUrl::tls)) {
      return Fail(ErrorCode::kUnimplemented,
                  "url: curvecast_connect does not speak TLS; pump curvecast_open_link instead");
    }
    auto connector = std::make_unique<Connector>(std::move(*read));
    connector->Start();
    return Adopt(std::move(connector), replica->id);
  });
}

curvecast_status curvecast_wait_until_ready(curvecast_replica replica, double timeout_ms) {
  return Guarded([&]() -> Result<> {
    auto* found = Find<ReplicaHandle>(replica.id);
    if (found == nullptr) return BadHandle("replica", replica.id);
    if (found->connects) return static_cast<Connector*>(found)->WaitUntilReady(timeout_ms);
    if (!found->host_pumps) return {};
    return Fail(ErrorCode::kFailedPrecondition,
                "replica: its link moves only when it is pumped; see curvecast_get_state");
  });
}
