#pragma once

#include <atomic>
#include <memory>
#include <utility>

namespace curvecast {

// A shared_ptr that any number of threads may read and replace, with no lock and no waiting.
// std::atomic<std::shared_ptr> spins on a lock.
template <typename T>
class SharedSlot {
 public:
  SharedSlot() = default;
  SharedSlot(const SharedSlot&) = delete;
  ~SharedSlot() {
    delete current_.load();
    Free(retired_.load());
  }

  [[nodiscard]] std::shared_ptr<const T> Load() const {
    ++readers_;
    const Holder* const holder = current_;
    auto value = holder != nullptr ? holder->value : nullptr;
    --readers_;
    return value;
  }

  void Store(std::shared_ptr<const T> value) {
    Holder* const old = current_.exchange(new Holder{std::move(value)});
    if (old == nullptr) return;
    old->next = retired_.exchange(nullptr);
    // Whoever starts to read from here on finds none of these. If a reader may still be copying
    // from one, they are left to a later Store.
    if (readers_ == 0) return Free(old);
    Holder* last = old;
    while (last->next != nullptr) last = last->next;
    while (!retired_.compare_exchange_weak(last->next, old)) {
    }
  }

 private:
  struct Holder {
    const std::shared_ptr<const T> value;
    Holder* next = nullptr;
  };

  static void Free(Holder* list) {
    while (list != nullptr) delete std::exchange(list, list->next);
  }

  std::atomic<Holder*> current_ = nullptr;
  std::atomic<Holder*> retired_ = nullptr;
  mutable std::atomic<int> readers_ = 0;
};

}  // namespace curvecast
