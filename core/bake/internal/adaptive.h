#pragma once

// Chooses where to sample a curve so that few samples stand for it. The coordinates are handed over
// as they are found, in order from `from` to `to` and with both of those, and memory does not grow
// with their number.

#include <cstdint>
#include <functional>
#include <stop_token>

#include "curvecast/core/bake/internal/breaks.h"
#include "curvecast/core/math/vec.h"
#include "curvecast/core/result.h"

namespace curvecast {

// A curve over a coordinate, such as time or `u`.
struct Signal {
  struct Probe {
    // With zeros past the curve's dimensions.
    Vec4 value{};
    // For a curve that follows another: how far along that it is, in units so short that no bend
    // hides within one. Probes are never further apart than that.
    double travel = 0;
  };

  std::function<Probe(double)> at;
  Breaks breaks;
  // Into how many equal parts the stretch between two breaks must be cut for no swing to hide
  // within one. A cubic needs 4.
  int parts = 4;
  // Whether only the shape counts, and not the coordinate at which each point is reached.
  bool shape_only = false;
  // Ends a search, with kCancelled.
  std::stop_token stop;
};

// Takes one coordinate. A failure stops the search.
using CoordinateSink = std::function<Result<>(double)>;

// Both searches take the probes that they make from `budget`, and fail with kResourceExhausted if
// it runs out.

// Straight lines between the samples stay within `tolerance` of the signal. A jump gets a sample on
// either side, at neighbouring doubles. Fails for a tolerance that the values' rounding would
// swamp.
[[nodiscard]] Result<> FindSamplesWithin(const Signal& signal, double from, double to,
                                         double tolerance, uint64_t& budget,
                                         const CoordinateSink& sink);

// For a signal that holds its value between breaks: a sample where each new value begins.
[[nodiscard]] Result<> FindChanges(const Signal& signal, double from, double to, uint64_t& budget,
                                   const CoordinateSink& sink);

}  // namespace curvecast
