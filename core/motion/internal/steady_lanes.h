#pragma once

// The vector stages of MoverBatch. Each gives the same bits as Mover::At, and leaves to that the
// movers for which it cannot.

#include <array>
#include <cstddef>
#include <vector>

#include "curvecast/core/curves/internal/batch.h"

namespace curvecast::internal {

// A stage works in whole vectors, so it may read this many entries past the last.
inline constexpr size_t kPadding = 8;

// The timing of steady movers, with an entry for each and then padding.
struct SteadyTimings {
  // As in Pacing, with 1 and 0 for true and false.
  std::vector<double> start_ms, pass_ms, passes, returns;
  // A forward pass runs from `from` to `from + span`, at `speed` a second, which has span's sign.
  std::vector<double> from, span, speed;
  // From a leader's distance to its carriage's.
  std::vector<double> shift;
};

// Movers on one spline, on their way through the stages.
struct SteadyBlock {
  using Numbers = std::array<double, internal::kBlockSize>;

  size_t size = 0;
  // 0 for a mover that is left to Mover::At. Its other entries then mean nothing.
  alignas(64) Numbers distance;
  // Negative against the spline.
  alignas(64) Numbers speed;
  // By axis.
  alignas(64) std::array<Numbers, 4> direction;
  alignas(64) Numbers heading;
};

// Fills `distance` and `speed` for the movers from `first` on. `phases_ms` is laid out as
// `timings`.
void Advance(const SteadyTimings& timings, size_t first, double clock_ms, const double* phases_ms,
             const internal::ArcTable& arc, SteadyBlock& block);

// Turns the tangents in `direction` into the ways that the movers face. In 2D it fills `heading`.
void Face(int dimensions, double spline_length, SteadyBlock& block);

}  // namespace curvecast::internal
