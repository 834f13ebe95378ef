#pragma once

#include <array>
#include <condition_variable>
#include <cstddef>
#include <functional>
#include <memory>
#include <mutex>
#include <stop_token>

#include "curvecast/core/internal/stopped.h"
#include "curvecast/core/result.h"
#include "curvecast/core/world/sync/low_priority.h"
#include "curvecast/server/catalog/cancellable.h"

namespace curvecast {

// Makes the messages of a stream on a thread of low priority, a few ahead of the calling thread,
// which sends them.
template <typename Message>
class LowPriorityStream {
 public:
  using Sink = std::function<Result<>(const Message&)>;

  // Returns the failure of `send`, which stops `make` at its next message, or else what `make`
  // returns, once all that it made has been sent.
  //
  // While there is nothing to send, the calling thread asks `cancelled`. Whatever ends the sending
  // also requests `stop`, for a `make` that works long between messages.
  [[nodiscard]] static Result<> Run(
      const std::function<Result<>(const Sink&)>& make, const Sink& send,
      const std::function<bool()>& cancelled = [] { return false; },
      // NOLINTNEXTLINE(performance-unnecessary-value-param): the standard's request_stop mutates.
      std::stop_source stop = NewStopSource()) {
    LowPriorityStream stream;
    auto made = StartAtLowPriority([&] {
      const Closer closer{stream};
      return make([&](const Message& message) { return stream.Put(message); });
    });
    const Result<> sent = stream.SendAll(send, cancelled);
    stop.request_stop();
    return sent ? made.get() : sent;
  }

 private:
  // Releases the other side when one side ends, if only by an exception.
  struct Closer {
    ~Closer() {
      const std::lock_guard lock(stream.mutex_);
      stream.closed_ = true;
      stream.changed_.notify_one();
    }
    LowPriorityStream& stream;
  };

  Result<> Put(const Message& message) {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return closed_ || put_ - sent_ < ring_.size(); });
    if (closed_) return Fail(ErrorCode::kCancelled, "the stream has ended");
    lock.unlock();
    std::unique_ptr<Message>& slot = ring_[put_ % ring_.size()];
    if (!slot) slot.reset(message.New());
    slot->CopyFrom(message);
    Count(put_);
    return {};
  }

  Result<> SendAll(const Sink& send, const std::function<bool()>& cancelled) {
    const Closer closer{*this};
    while (true) {
      std::unique_lock lock(mutex_);
      if (!changed_.wait_for(lock, kAskCancelledEvery, [&] { return closed_ || sent_ < put_; })) {
        lock.unlock();
        if (cancelled()) return Stopped();
        continue;
      }
      if (sent_ == put_) return {};
      lock.unlock();
      if (auto taken = send(*ring_[sent_ % ring_.size()]); !taken) return taken;
      Count(sent_);
    }
  }

  void Count(size_t& count) {
    {
      const std::lock_guard lock(mutex_);
      ++count;
    }
    changed_.notify_one();
  }

  std::array<std::unique_ptr<Message>, 4> ring_;
  std::mutex mutex_;
  std::condition_variable changed_;
  size_t put_ = 0;
  size_t sent_ = 0;
  bool closed_ = false;
};

}  // namespace curvecast
