#include "curvecast/core/internal/meter.h"

#include <utility>

namespace curvecast::internal {
namespace {

thread_local Meter* current_meter = nullptr;

}  // namespace

Meter* Meter::Current() { return current_meter; }

MeterScope::MeterScope(Meter* meter) : outer_(std::exchange(current_meter, meter)) {}

MeterScope::~MeterScope() { current_meter = outer_; }

void Spend(uint64_t steps) {
  if (current_meter != nullptr) current_meter->Spend(steps);
}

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
