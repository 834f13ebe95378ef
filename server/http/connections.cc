#include "curvecast/server/http/connections.h"

#include <spdlog/spdlog.h>
#include <sys/eventfd.h>
#include <sys/socket.h>
#include <unistd.h>

#include <utility>

namespace curvecast::http {

void Connections::Seat::BeginWait(const Wait& wait) {
  const std::lock_guard lock(all_.mutex_);
  if (dropped_) return;
  wait_ = wait;
  waiting_ = true;
  all_.waiting_bytes_ += wait.bytes;
  if (all_.stopping_ && wait.idle) all_.Drop(*this);
  while (all_.waiting_bytes_ > all_.max_waiting_bytes_) {
    if (!all_.DropLongestWaiting(1, this)) break;
  }
}

void Connections::Seat::EndWait() {
  const std::lock_guard lock(all_.mutex_);
  all_.StopWaiting(*this);
}

Result<> Connections::Seat::BeginStream() {
  const std::lock_guard lock(all_.mutex_);
  streaming_ = all_.streams_ < all_.capacity_ * 3 / 4;
  if (!streaming_) {
    return Fail(ErrorCode::kUnavailable, "too many streams are open over HTTP; try again");
  }
  ++all_.streams_;
  return {};
}

void Connections::Seat::EndStream() {
  const std::lock_guard lock(all_.mutex_);
  if (std::exchange(streaming_, false)) --all_.streams_;
}

Connections::Connections(size_t capacity, size_t max_waiting_bytes)
    : capacity_(capacity),
      max_waiting_bytes_(max_waiting_bytes),
      stop_descriptor_(eventfd(0, EFD_CLOEXEC)) {}

Connections::~Connections() {
  std::unique_lock lock(mutex_);
  left_.wait_until(lock, deadline_, [&] { return seats_.empty(); });
  for (Seat& seat : seats_) Drop(seat);
  left_.wait(lock, [&] { return seats_.empty(); });
  lock.unlock();
  vacated_.clear();
  close(stop_descriptor_);
}

void Connections::Admit(int descriptor, const std::function<void(Seat&)>& serve) {
  std::list<Seat> to_join;  // Outlives the lock.
  std::unique_lock lock(mutex_);
  while (!stopping_ && seats_.size() >= capacity_) {
    if (seats_.size() - dropped_ >= capacity_) DropLongestWaiting(0, nullptr);
    // Nothing announces that a busy connection has begun to wait, so look again soon.
    left_.wait_for(lock, std::chrono::milliseconds(20));
  }
  to_join.swap(vacated_);
  if (stopping_) {
    close(descriptor);
    return;
  }
  const auto seat = seats_.emplace(seats_.end(), *this, descriptor);
  try {
    seat->thread_ = std::jthread([this, seat, serve] {
      try {
        serve(*seat);
      } catch (const std::exception& error) {
        spdlog::error("an HTTP request failed: {}", error.what());
      }
      Leave(seat);
    });
  } catch (const std::system_error& error) {
    spdlog::warn("no thread for an HTTP connection: {}", error.what());
    close(descriptor);
    seats_.erase(seat);
  }
}

void Connections::BeginStop(Instant deadline) {
  const std::lock_guard lock(mutex_);
  if (stopping_.exchange(true)) return;
  deadline_ = deadline;
  for (Seat& seat : seats_) {
    if (seat.waiting_ && seat.wait_.idle) Drop(seat);
  }
  eventfd_write(stop_descriptor_, 1);
}

void Connections::Leave(Place seat) {
  seat->EndStream();
  const std::lock_guard lock(mutex_);
  StopWaiting(*seat);
  if (seat->dropped_) --dropped_;
  // Under the lock, so that Drop never meets a number that has been given out again.
  close(seat->descriptor_);
  vacated_.splice(vacated_.end(), seats_, seat);
  left_.notify_all();
}

void Connections::StopWaiting(Seat& seat) {
  if (std::exchange(seat.waiting_, false)) waiting_bytes_ -= seat.wait_.bytes;
}

void Connections::Drop(Seat& seat) {
  if (std::exchange(seat.dropped_, true)) return;
  ++dropped_;
  StopWaiting(seat);
  shutdown(seat.descriptor_, SHUT_RDWR);
}

bool Connections::DropLongestWaiting(size_t least_bytes, const Seat* spared) {
  Seat* longest = nullptr;
  for (Seat& seat : seats_) {
    if (!seat.waiting_ || seat.wait_.bytes < least_bytes || &seat == spared) continue;
    if (longest == nullptr || seat.wait_.since < longest->wait_.since) longest = &seat;
  }
  if (longest != nullptr) Drop(*longest);
  return longest != nullptr;
}

}  // namespace curvecast::http
