#include "curvecast/client/synced_clock.h"

#include <chrono>
#include <condition_variable>
#include <ctime>
#include <mutex>
#include <thread>
#include <utility>

#include "curvecast/client/connection.h"
#include "curvecast/core/world/sync/waiting.h"

namespace curvecast {
namespace {

using std::chrono::milliseconds;

constexpr milliseconds kProbeEvery(ClockEstimator::kProbeEveryMs);
constexpr int kBurstProbes = ClockEstimator::kBurstProbes;

// Unlike std::chrono::steady_clock, this counts the time that the machine spends asleep.
double LocalMs() {
  timespec time{};
  clock_gettime(CLOCK_BOOTTIME, &time);
  return static_cast<double>(time.tv_sec) * 1e3 + static_cast<double>(time.tv_nsec) / 1e6;
}

}  // namespace

class SyncedClock::Prober {
 public:
  Prober(ClientOptions options, std::function<void(v1::ProbeRequest&)> fill_report)
      : address_(options.address),
        connection_(std::move(options)),
        fill_report_(std::move(fill_report)) {}

  void Start() { thread_ = std::jthread(std::bind_front(&Prober::Run, this)); }
  void Stop() { thread_ = {}; }

  std::optional<ClockReading> Read() {
    // Local time is read under the lock, so that the estimator sees it in order.
    const std::lock_guard lock(mutex_);
    return estimator_.Read(LocalMs());
  }

  Result<> WaitUntilReady(double timeout_ms) {
    const auto ready = [&] { return estimator_.Read(LocalMs()).has_value(); };
    std::unique_lock lock(mutex_);
    probed_.wait_for(lock, BoundedWait(timeout_ms),
                     [&] { return ready() || IsRefusal(last_probe_); });
    if (ready()) return {};
    if (!last_probe_) return last_probe_;
    return Fail(ErrorCode::kUnavailable, "has not heard the time from {} yet", address_);
  }

 private:
  void Run(const std::stop_token& stop) {
    int burst_left = kBurstProbes;
    while (!stop.stop_requested()) {
      const auto next = std::chrono::steady_clock::now() + kProbeEvery;
      if (!Probe(stop)) {
        burst_left = kBurstProbes;
      } else if (burst_left > 1) {
        --burst_left;
        continue;
      }
      SleepUnlessStopped(stop, next - std::chrono::steady_clock::now());
    }
  }

  // Calls the node itself, since a Client's calls cannot be cancelled.
  bool Probe(const std::stop_token& stop) {
    v1::ProbeRequest request;
    if (unanswered_.has_late()) request.mutable_late()->Swap(unanswered_.mutable_late());
    if (fill_report_) fill_report_(request);
    v1::ProbeResponse response;
    double send_ms = 0;
    double receive_ms = 0;
    const auto attempt = [&](const NodeLink& node) {
      grpc::ClientContext context;
      if (auto ok = node.Identify(context); !ok) return ok;
      context.set_deadline(DeadlineAfter(connection_.has_several_nodes() ? 1'000 : 5'000));
      // A waiting call keeps the channel reconnecting. It then counts as one slow probe.
      context.set_wait_for_ready(true);
      const std::stop_callback cancel(stop, [&] { context.TryCancel(); });
      send_ms = LocalMs();
      const auto status = node.Call(context, request, response);
      receive_ms = LocalMs();
      return node.ToResult(status);
    };
    Result<> probed = connection_.OnAnyNode(attempt);
    unanswered_ = probed ? v1::ProbeRequest() : std::move(request);

    const std::lock_guard lock(mutex_);
    last_probe_ = std::move(probed);
    probed_.notify_all();
    return last_probe_ &&
           estimator_.Add({send_ms, response.receive_ms(), response.send_ms(), receive_ms},
                          LocalMs());
  }

  std::string address_;
  Connection connection_;
  std::function<void(v1::ProbeRequest&)> fill_report_;
  v1::ProbeRequest unanswered_;
  std::mutex mutex_;
  std::condition_variable probed_;
  Result<> last_probe_;
  ClockEstimator estimator_;
  std::jthread thread_;
};

// The thread runs only while `prober_` is set, since `fill_report` may call Read.
SyncedClock::SyncedClock(ClientOptions options, std::function<void(v1::ProbeRequest&)> fill_report)
    : prober_(std::make_unique<Prober>(std::move(options), std::move(fill_report))) {
  prober_->Start();
}

SyncedClock::~SyncedClock() { prober_->Stop(); }

std::optional<ClockReading> SyncedClock::Read() const { return prober_->Read(); }

Result<> SyncedClock::WaitUntilReady(double timeout_ms) const {
  return prober_->WaitUntilReady(timeout_ms);
}

}  // namespace curvecast
