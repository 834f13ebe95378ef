#pragma once

#include <cstddef>
#include <functional>

#include "curvecast/core/tracks/wrap.h"

namespace curvecast {

// The coordinates at which a curve may kink or jump: its keys or joints, in every lap.
struct Breaks {
  // Those of lap 0 are at(0) to at(last), in order. The lap runs from the first to the last.
  std::function<double(size_t)> at = [](size_t) { return 0.0; };
  size_t last = 0;
  // The laps that are played. Either may be infinite.
  double first_lap = 0;
  double last_lap = 0;
  // Whether odd laps run backwards.
  bool mirrored = false;

  // Sets the laps to those that `wrap` plays, without end in both directions.
  void RepeatBy(Wrap wrap);

  // The lap that holds `x`, or else the nearest.
  [[nodiscard]] double LapOf(double x) const;

  // The nearest break past `x` on the way to `to`, or `to` if there is none before it.
  [[nodiscard]] double Next(double x, double to) const;
};

}  // namespace curvecast
