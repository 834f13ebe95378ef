#include "curvecast/client/replica.h"

#include <chrono>
#include <cmath>
#include <condition_variable>
#include <mutex>
#include <random>
#include <thread>
#include <utility>

#include "curvecast/client/addresses.h"
#include "curvecast/client/synced_clock.h"
#include "curvecast/core/version.h"
#include "curvecast/core/world/sync/resumption.h"
#include "curvecast/core/world/sync/waiting.h"

namespace curvecast {
namespace {

using Milliseconds = std::chrono::duration<double, std::milli>;

uint64_t RandomId() {
  std::random_device device;
  return std::uniform_int_distribution<uint64_t>(1)(device);
}

double SteadyMs() {
  return Milliseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
}

class LiveReplica final : public Replica {
 public:
  explicit LiveReplica(ReplicaOptions options)
      : Replica({options.history_ms, options.on_update, [this] { return ReadClock(); },
                 options.low_priority_reloads, options.overlay}),
        options_(std::move(options)),
        client_(options_.server),
        clock_(options_.server, [this](v1::ProbeRequest& probe) { FillReport(probe); }),
        follower_(std::bind_front(&LiveReplica::Follow, this)) {}

  Result<> WaitUntilReady(double timeout_ms) const override {
    const auto start = std::chrono::steady_clock::now();
    {
      std::unique_lock lock(mutex_);
      changed_.wait_for(lock, BoundedWait(timeout_ms),
                        [&] { return revision() || IsRefusal(link_); });
      if (!revision()) return link_;
    }
    const Milliseconds spent = std::chrono::steady_clock::now() - start;
    return clock_.WaitUntilReady(timeout_ms - spent.count());
  }

  Result<double> NowMs() const override {
    if (const auto now_ms = ReadClock()) return *now_ms;
    return Fail(ErrorCode::kUnavailable, "the replica has not heard the time from {} yet",
                options_.server.address);
  }

  double ClockErrorMs() const override {
    const auto reading = clock_.Read();
    return reading ? reading->error_ms : HUGE_VAL;
  }

  bool connected() const override {
    const std::lock_guard lock(mutex_);
    return link_.has_value();
  }

 private:
  std::optional<double> ReadClock() const {
    const auto reading = clock_.Read();
    return reading ? std::optional(reading->server_ms) : std::nullopt;
  }

  void FillReport(v1::ProbeRequest& probe) {
    probe.set_watcher_id(id_);
    probe.mutable_report()->set_revision(revision().value_or(0));
    probe.mutable_report()->set_late_revisions(late_revisions());
    probe.mutable_report()->set_evaluator_version(kEvaluatorVersion);
    if (const auto reading = clock_.Read())
      probe.mutable_report()->set_clock_error_ms(reading->error_ms);
    if (probe.has_late() || late_reported_ == late_revisions()) return;
    v1::LateReport& late = *probe.mutable_late();
    late.set_name(options_.name);
    late.mutable_prefixes()->Assign(options_.prefixes.begin(), options_.prefixes.end());
    late_reported_ = ReportLate(late_reported_, late);
  }

  void Follow(const std::stop_token& stop) {
    v1::WatchRequest request;
    request.mutable_prefixes()->Assign(options_.prefixes.begin(), options_.prefixes.end());
    request.set_name(options_.name);
    request.set_watcher_id(id_);
    request.set_overlay(options_.overlay);
    request.set_patches(!options_.on_message || options_.relay_patches);
    Resumption resumption(std::move(request), options_.history_ms,
                          SplitAddresses(options_.server.address).size() > 1);
    const auto take = [&](const v1::WatchResponse& message) -> Result<> {
      if (auto fed = Feed(message); !fed) return fed;
      if (options_.on_message) options_.on_message(message);
      if (message.has_settled_ms()) {
        if (auto lively = resumption.Settled(message.settled_ms(), SteadyMs()); !lively)
          return lively;
        SetLink({});
      }
      return {};
    };

    while (true) {
      Result<> ended = client_.Watch(resumption.Begin(cursor(), SteadyMs()), take, stop);
      if (stop.stop_requested()) return;
      if (ended) ended = Fail(ErrorCode::kUnavailable, "the server ended the watch");
      resumption.Ended(ended.error());
      SetLink(ended);

      SleepUnlessStopped(stop, std::chrono::milliseconds(50));
    }
  }

  // Reports a change between being in touch and not, the first failure, and a refusal.
  void SetLink(const Result<>& link) {
    std::unique_lock lock(mutex_);
    const bool news = !link_reported_ || link.has_value() != link_.has_value() ||
                      IsRefusal(link) != IsRefusal(link_);
    link_ = link;
    link_reported_ = true;
    lock.unlock();
    changed_.notify_all();
    if (news && options_.on_connection) options_.on_connection(link);
  }

  const ReplicaOptions options_;
  const uint64_t id_ = RandomId();
  const Client client_;

  mutable std::mutex mutex_;
  mutable std::condition_variable changed_;
  Result<> link_ = Fail(ErrorCode::kUnavailable, "no answer yet from {}", options_.server.address);
  bool link_reported_ = false;
  // Only the clock's thread uses it.
  uint64_t late_reported_ = 0;

  // Their threads use all of the above.
  SyncedClock clock_;
  std::jthread follower_;
};

}  // namespace

std::unique_ptr<Replica> Replica::Connect(ReplicaOptions options) {
  return std::make_unique<LiveReplica>(std::move(options));
}

}  // namespace curvecast
