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

// The timing of movers, with an entry for each and then padding.
struct MoverTimings {
  // As in Pacing, with 1 and 0 for true and false.
  std::vector<double> start_ms, pass_ms, passes, returns;
  // A steady forward pass runs from `from` to `from + span`, at `speed` a second, which has span's
  // sign.
  std::vector<double> from, span, speed;
  // From a leader's distance to its carriage's.
  std::vector<double> shift;
};

// Movers on one spline, on their way through the stages.
struct alignas(64) MoverBlock {
  using Numbers = std::array<double, internal::kBlockSize>;

  // 0 for a mover that is left to Mover::At. Its other entries then mean nothing.
  Numbers distance;
  // The fields of Progress, with the rate per second, and -1 for `descending` and otherwise 1.
  Numbers coordinate;
  Numbers speed;
  Numbers lap;
  Numbers way;
  // The time in a forward pass that is at the same place. 0 unless it is plainly under way.
  Numbers in_pass_ms;
  // By axis: the spline's direction, and the mover's.
  std::array<Numbers, 4> along;
  std::array<Numbers, 4> direction;
  Numbers heading;
  size_t size = 0;
};

// Fills the rows up to `in_pass_ms` for the movers from `first` on. `distance`, `coordinate` and
// `speed` are right only for a steady one. `phases_ms` is laid out as `timings`.
void Advance(const MoverTimings& timings, size_t first, double clock_ms, const double* phases_ms,
             const internal::ArcTable& arc, MoverBlock& block);

// Turns the tangents in `along` into unit vectors, and fills `direction`, and in 2D `heading`.
void Face(int dimensions, double spline_length, MoverBlock& block);

}  // namespace curvecast::internal
