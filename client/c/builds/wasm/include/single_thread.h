#pragma once

// What the standard library leaves out where there are no threads, for the sources and for
// Protobuf. The WebAssembly build includes this before every source.

#define CURVECAST_NO_THREADS

namespace std {

class mutex {
 public:
  constexpr mutex() = default;
  mutex(const mutex&) = delete;

  void lock() {}
  bool try_lock() { return true; }
  void unlock() {}
};

template <typename Mutex>
class unique_lock {
 public:
  explicit unique_lock(Mutex& /*mutex*/) {}
  unique_lock(const unique_lock&) = delete;

  void lock() {}
  void unlock() {}
};

// No other thread could ask for a stop.
class stop_token {
 public:
  [[nodiscard]] bool stop_requested() const { return false; }
};

}  // namespace std
