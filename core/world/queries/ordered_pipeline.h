#pragma once

#ifdef CURVECAST_NO_THREADS
#include "curvecast/core/world/queries/serial_pipeline.h"
#else

#include <algorithm>
#include <condition_variable>
#include <cstddef>
#include <exception>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

#include "curvecast/core/result.h"

namespace curvecast {

// Works on items side by side, and delivers them in the order pushed, on the thread that pushes.
// It holds a few items for each thread and reuses them, with whatever memory they own. Once a
// delivery has failed, it may only be destroyed, which drops the work that has not begun.
template <typename Item>
class OrderedPipeline {
 public:
  // `threads` counts the caller's, so with 1 or less none is started.
  OrderedPipeline(int threads, std::function<void(Item&)> work,
                  std::function<Result<>(const Item&)> deliver)
      : most_workers_(std::max(threads, 1) - 1),
        work_(std::move(work)),
        deliver_(std::move(deliver)),
        slots_(threads > 1 ? kSlotsPerThread * threads : 1) {}

  // The item to describe before the next Push. It still holds what an earlier one did.
  [[nodiscard]] Item& next() { return SlotOf(pushed_).item; }

  // Hands over `next()`, and delivers what is ready.
  [[nodiscard]] Result<> Push() {
    {
      const std::lock_guard lock(mutex_);
      ++pushed_;
    }
    has_work_.notify_one();
    if (workers_.size() < std::min(most_workers_, pushed_ - 1)) {
      workers_.emplace_back([this](const std::stop_token& stop) { Serve(stop); });
    }
    return DeliverAllBut(slots_.size() - 1);
  }

  [[nodiscard]] Result<> Finish() { return DeliverAllBut(0); }

 private:
  // Enough for the others to carry on while the caller is busy with an item or a delivery.
  static constexpr size_t kSlotsPerThread = 4;

  struct Slot {
    Item item;
    bool done = false;
    std::exception_ptr thrown;
  };

  Slot& SlotOf(size_t index) { return slots_[index % slots_.size()]; }

  void Serve(const std::stop_token& stop) {
    std::unique_lock lock(mutex_);
    while (has_work_.wait(lock, stop, [&] { return begun_ < pushed_; }) && !stop.stop_requested()) {
      WorkOnOne(lock);
      has_result_.notify_one();
    }
  }

  void WorkOnOne(std::unique_lock<std::mutex>& lock) {
    Slot& slot = SlotOf(begun_++);
    lock.unlock();
    try {
      work_(slot.item);
    } catch (...) {
      slot.thrown = std::current_exception();
    }
    lock.lock();
    slot.done = true;
  }

  Result<> DeliverAllBut(size_t may_remain) {
    std::unique_lock lock(mutex_);
    while (true) {
      if (Slot& oldest = SlotOf(delivered_); oldest.done) {
        oldest.done = false;
        ++delivered_;
        lock.unlock();
        if (oldest.thrown) std::rethrow_exception(oldest.thrown);
        if (auto taken = deliver_(oldest.item); !taken) return taken;
        lock.lock();
      } else if (pushed_ - delivered_ <= may_remain) {
        return {};
      } else if (begun_ < pushed_) {
        WorkOnOne(lock);
      } else {
        has_result_.wait(lock);
      }
    }
  }

  const size_t most_workers_;
  const std::function<void(Item&)> work_;
  const std::function<Result<>(const Item&)> deliver_;
  std::vector<Slot> slots_;

  // Guards the counts and each slot's `done`.
  std::mutex mutex_;
  std::condition_variable_any has_work_;
  std::condition_variable has_result_;
  size_t pushed_ = 0;
  size_t begun_ = 0;
  size_t delivered_ = 0;

  // They use all of the above.
  std::vector<std::jthread> workers_;
};

}  // namespace curvecast

#endif
