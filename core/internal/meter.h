#pragma once

// Lets a server count and end the work that it does for a client. Long loops report to the meter of
// their thread. Without one, as in a game, a report does nothing, and no answer depends on it.

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory>

namespace curvecast::internal {

// Its owner ends the work by throwing, as an allocation may. For one thread at a time.
class Meter {
 public:
  // The calling thread's, or null.
  [[nodiscard]] static Meter* Current();

  void Spend(uint64_t steps) {
    constexpr uint64_t kStepsBetweenChecks = 20'000;
    spent_ += steps;
    if (spent_ - checked_ < kStepsBetweenChecks) return;
    checked_ = spent_;
    CheckWork();
  }
  void Hold(size_t bytes) {
    held_ += bytes;
    if (is_accounting_) accounted_ += bytes;
    CheckMemory();
  }
  void Release(size_t bytes) {
    held_ -= bytes;
    CheckMemory();
  }
  // Ends the work at its next check. Any thread may call this.
  void Stop() { stopped_ = true; }

  [[nodiscard]] uint64_t spent() const { return spent_; }
  // With what is leased.
  [[nodiscard]] size_t held() const { return held_ + (leased_ ? leased_->load() : 0); }
  // What has been held within an Accounted.
  [[nodiscard]] size_t accounted() const { return accounted_; }
  [[nodiscard]] bool stopped() const { return stopped_; }

 protected:
  ~Meter() = default;

 private:
  friend class Accounted;
  friend class HeldMemory;

  virtual void CheckWork() = 0;
  // It may throw only if `held` has grown.
  virtual void CheckMemory() = 0;

  uint64_t spent_ = 0;
  uint64_t checked_ = 0;
  size_t held_ = 0;
  std::shared_ptr<std::atomic<size_t>> leased_;
  size_t accounted_ = 0;
  bool is_accounting_ = false;
  std::atomic<bool> stopped_ = false;
};

// Makes a meter, or none, the calling thread's for as long as it lives.
class MeterScope {
 public:
  explicit MeterScope(Meter* meter);
  MeterScope(const MeterScope&) = delete;
  ~MeterScope();

 private:
  Meter* outer_;
};

// A step is about a tenth of a microsecond of work.
void Spend(uint64_t steps);

// From now on, the calling thread calls `pause` whenever it has spent `steps` more, with or without
// a meter.
void PauseEvery(uint64_t steps, void (*pause)());
// Whether the calling thread has asked for that.
[[nodiscard]] bool MayPause();
// Counts steps towards that alone, and so never throws.
void PauseIfDue(uint64_t steps);

// Reports memory that is about to be taken, until the call ends or a HeldMemory gives it back.
void Hold(size_t bytes);

// While it lives, and if `applies`, what its thread holds is for assets that are already stored.
// Their size accounts for it, so it is not held against a small request.
class Accounted {
 public:
  explicit Accounted(bool applies);
  Accounted(const Accounted&) = delete;
  ~Accounted();

 private:
  Meter* meter_;
  bool outer_ = false;
};

// Gives back what its thread holds between its construction and `Close`, or else its destruction.
class HeldMemory {
 public:
  HeldMemory();
  HeldMemory(const HeldMemory&) = delete;
  ~HeldMemory();

  void Close();
  // Closes it, and leaves that much held until the result is destroyed, which may be after the call
  // and on any thread.
  [[nodiscard]] std::shared_ptr<void> Lease();

 private:
  Meter* meter_;
  size_t start_ = 0;
  size_t bytes_ = 0;
  bool closed_ = false;
};

}  // namespace curvecast::internal
