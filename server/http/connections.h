#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <functional>
#include <list>
#include <mutex>
#include <thread>

#include "curvecast/core/result.h"

namespace curvecast::http {

using Instant = std::chrono::steady_clock::time_point;

[[nodiscard]] inline Failure ServerStopping() {
  return Fail(ErrorCode::kUnavailable, "the server is stopping");
}

// The open connections, each with a thread. Any thread may call it.
//
// When connections or memory run short, the one that has waited longest for its client is dropped.
// So clients that idle, send half a request or stop reading cannot keep others out.
class Connections {
 public:
  // What a connection is doing while it waits for its client.
  struct Wait {
    Instant since;
    // The memory that dropping it would free.
    size_t bytes = 0;
    // Whether it is between requests.
    bool idle = false;
    // Whether it keeps its seat when others want one. Only a stream that holds no memory may.
    bool spared = false;
    // Whether the wait fails when the server stops, so that the client can still be told.
    bool ends_at_stop = false;
  };

  // One connection's place.
  class Seat {
   public:
    Seat(Connections& all, int descriptor) : all_(all), descriptor_(descriptor) {}

    [[nodiscard]] int descriptor() const { return descriptor_; }

    // Whether the server is stopping, and a descriptor that is readable from then on.
    [[nodiscard]] bool stopping() const { return all_.stopping_; }
    [[nodiscard]] int stop_descriptor() const { return all_.stop_descriptor_; }

    // Between these, the connection may be dropped, which shuts its socket down.
    void BeginWait(const Wait& wait);
    void EndWait();

    // Counts it as a stream until EndStream or its end. Fails with kUnavailable if there are too
    // many: streams never end by themselves, so they may take only three quarters of the seats.
    [[nodiscard]] Result<> BeginStream();
    void EndStream();

   private:
    friend class Connections;

    Connections& all_;
    const int descriptor_;
    std::jthread thread_;
    Wait wait_;
    bool waiting_ = false;
    bool streaming_ = false;
    bool dropped_ = false;
  };

  Connections(size_t capacity, size_t max_waiting_bytes);

  // Waits until the deadline of BeginStop, drops whoever is left, and waits for their threads.
  ~Connections();

  // Runs `serve` on a new thread, and then closes `descriptor`. Waits while every seat is busy.
  void Admit(int descriptor, const std::function<void(Seat&)>& serve);

  // From now on nobody is admitted, and a connection is dropped as soon as it is idle.
  void BeginStop(Instant deadline);

 private:
  using Place = std::list<Seat>::iterator;

  void Leave(Place seat);
  // These need `mutex_`.
  void StopWaiting(Seat& seat);
  void Drop(Seat& seat);
  bool DropLongestWaiting(size_t least_bytes, const Seat* spared);

  const size_t capacity_;
  const size_t max_waiting_bytes_;
  const int stop_descriptor_;

  std::mutex mutex_;
  std::condition_variable left_;
  std::list<Seat> seats_;
  // Seats whose threads are ending, and have still to be joined.
  std::list<Seat> vacated_;
  size_t waiting_bytes_ = 0;
  size_t streams_ = 0;
  size_t dropped_ = 0;
  // Set under `mutex_`.
  std::atomic<bool> stopping_ = false;
  Instant deadline_;
};

}  // namespace curvecast::http
