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

HeldMemory::HeldMemory() : meter_(current_meter) {
  if (meter_ != nullptr) start_ = meter_->held();
}

void HeldMemory::Close() {
  if (std::exchange(closed_, true) || meter_ == nullptr) return;
  bytes_ = meter_->held() > start_ ? meter_->held() - start_ : 0;
}

HeldMemory::~HeldMemory() {
  Close();
  if (bytes_ > 0) meter_->Release(bytes_);
}

}  // namespace curvecast::internal
