#include "curvecast/core/internal/meter.h"

#include <utility>

#include "curvecast/core/internal/small_code.h"

namespace curvecast::internal {
namespace {

thread_local Meter* current_meter = nullptr;

struct Pauses {
  void (*pause)() = nullptr;
  uint64_t every = 0;
  uint64_t since = 0;
};
thread_local Pauses pauses;

}  // namespace

Meter* Meter::Current() { return current_meter; }

MeterScope::MeterScope(Meter* meter) : outer_(std::exchange(current_meter, meter)) {}

MeterScope::~MeterScope() { current_meter = outer_; }

void Spend(uint64_t steps) {
  if (current_meter != nullptr) current_meter->Spend(steps);
  PauseIfDue(steps);
}

void PauseIfDue(uint64_t steps) {
  if (kSmallCode || pauses.pause == nullptr || (pauses.since += steps) < pauses.every) return;
  pauses.since = 0;
  pauses.pause();
}

bool MayPause() { return pauses.pause != nullptr; }

void PauseEvery(uint64_t steps, void (*pause)()) { pauses = {pause, steps}; }

void Hold(size_t bytes) {
  if (current_meter != nullptr) current_meter->Hold(bytes);
}

Accounted::Accounted(bool applies) : meter_(applies ? current_meter : nullptr) {
  if (meter_ != nullptr) outer_ = std::exchange(meter_->is_accounting_, true);
}

Accounted::~Accounted() {
  if (meter_ != nullptr) meter_->is_accounting_ = outer_;
}

HeldMemory::HeldMemory() : meter_(current_meter) {
  if (meter_ != nullptr) start_ = meter_->held_;
}

void HeldMemory::Close() {
  if (std::exchange(closed_, true) || meter_ == nullptr) return;
  bytes_ = meter_->held_ > start_ ? meter_->held_ - start_ : 0;
}

std::shared_ptr<void> HeldMemory::Lease() {
  Close();
  if (bytes_ == 0) return nullptr;
  if (!meter_->leased_) meter_->leased_ = std::make_shared<std::atomic<size_t>>(0);
  const size_t bytes = std::exchange(bytes_, 0);
  meter_->held_ -= bytes;
  *meter_->leased_ += bytes;
  return {nullptr, [leased = meter_->leased_, bytes](void* /*nothing*/) { *leased -= bytes; }};
}

HeldMemory::~HeldMemory() {
  Close();
  if (bytes_ > 0) meter_->Release(bytes_);
}

}  // namespace curvecast::internal
