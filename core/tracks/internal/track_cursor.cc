#include "curvecast/core/tracks/internal/track_cursor.h"

#include <algorithm>
#include <cmath>

#include "curvecast/core/math/internal/remainder.h"

namespace curvecast::internal {

void TrackCursor::FindLap(double time_ms, Wrap wrap, double start_ms, double end_ms) {
  laps_ = false;
  until_ms_ = end_ms;
  const double span_ms = end_ms - start_ms;
  const double elapsed_ms = time_ms - start_ms;
  // Without laps it serves only the first pass, so it is never wrong.
  if (time_ms < end_ms || wrap == Wrap::kClamp || !(span_ms > 0 && elapsed_ms < HUGE_VAL)) return;

  const double rest_ms = Remainder(elapsed_ms, wrap == Wrap::kLoop ? span_ms : 2 * span_ms);
  const bool returning = rest_ms > span_ms;
  // Rounding can leave a time that is past the end in the first pass.
  if (rest_ms == elapsed_ms && !returning) return;
  laps_ = true;
  start_ms_ = start_ms;
  lap_ms_ = elapsed_ms - rest_ms;
  lap_error_ms_ = (elapsed_ms - lap_ms_) - rest_ms;
  way_ = returning ? -1 : 1;
  turn_ms_ = returning ? span_ms : 0;
  // The sum may round to less than the end, and a time beyond it is in another pass.
  until_ms_ = std::min(until_ms_, start_ms + span_ms);
}

}  // namespace curvecast::internal
