#pragma once

#include <cstddef>
#include <cstdint>

#include "curvecast/core/internal/meter.h"
#include "curvecast/core/result.h"

namespace curvecast {

// The most that one call may ask for. Past a limit it fails with kResourceExhausted.
struct Limits {
  // Coordinates in all the queries of one Sample call, or points in one Nearest call.
  size_t samples_per_call = 1'000'000;
  // The frames in the reply to one StepCamera, and its switches. Together they fit in 4 MiB.
  size_t camera_frames_per_call = 50'000;
  // The cross-sections of one ribbon, which is built whole before it is sent.
  size_t sections_per_ribbon = 500'000;
  // The assets in the reply to one Get. gRPC aborts the process on a message of 2 GiB.
  size_t get_bytes = size_t{256} << 20;
  // Events in the reply to one Events call, and the revisions that its window may span.
  size_t events_per_call = 50'000;
  size_t revisions_per_window = 10'000;
  // The samples in all the jobs of one Bake, or the frames of one BakeCamera.
  size_t samples_per_bake = SIZE_MAX;
  // The evaluations that the searches of one Bake may make to meet their tolerances.
  size_t evaluations_per_bake = 100'000'000;
  // The points, keys, frames, markers and stops that one query compiles or copies, each time that
  // it does. A small request can ask for many: an inline mover takes on its spline's markers.
  size_t items_per_query = 5'000'000;
};

// Counts one query's items against Limits::items_per_query.
class ItemBudget {
 public:
  explicit ItemBudget(const Limits& limits) : most_(limits.items_per_query) {}

  [[nodiscard]] Result<> Spend(size_t items) {
    internal::Spend(items);
    spent_ += items;
    if (spent_ <= most_) return {};
    return Fail(ErrorCode::kResourceExhausted,
                "the call works through more than {} points, keys, frames, markers and stops; "
                "split it, or publish its inline assets",
                most_);
  }

 private:
  size_t most_;
  size_t spent_ = 0;
};

[[nodiscard]] inline Result<> CheckSampleCount(size_t count, const Limits& limits) {
  if (count <= limits.samples_per_call) return {};
  return Fail(ErrorCode::kResourceExhausted,
              "at most {} samples in one call, got {}; split the call, or bake",
              limits.samples_per_call, count);
}

[[nodiscard]] inline Result<> CheckBakeSize(size_t count, const Limits& limits) {
  if (count <= limits.samples_per_bake) return {};
  return Fail(ErrorCode::kResourceExhausted, "at most {} samples in one bake, got {}; split it",
              limits.samples_per_bake, count);
}

}  // namespace curvecast
