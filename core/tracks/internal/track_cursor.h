#pragma once

#include <cstddef>
#include <limits>

#include "curvecast/core/tracks/internal/piece.h"
#include "curvecast/core/tracks/wrap.h"

namespace curvecast::internal {

// The piece and the lap in which a track was last sampled. The next frame is mostly in that lap,
// and in that piece or the next, and then needs no look-up and no remainder. It gives the bits of
// Track::At.
class TrackCursor {
 public:
  // Remembers the `piece` that plays at `time_ms`. It is not the last of its track, which is all
  // plain polynomials, and which the other arguments describe.
  void Aim(const void* piece, double time_ms, Wrap wrap, double start_ms, double end_ms);

  // `found(value)` with the track's value at `time_ms`, or `missed()` if that is elsewhere. T is
  // that of the track.
  template <BuiltInPoint T, typename Found, typename Missed>
  [[nodiscard, gnu::always_inline]] auto Sample(double time_ms, Found found, Missed missed) {
    if (laps_) [[unlikely]] {
      const double rest_ms = ((time_ms - start_ms_) - lap_ms_) - lap_error_ms_;
      time_ms = start_ms_ + (turn_ms_ + way_ * (rest_ms - turn_ms_));
    }
    if (!(time_ms < until_ms_)) [[unlikely]]
      return missed();
    // Moving on takes no branch, which would be mispredicted at each key.
    const auto* piece = static_cast<const Piece<T>*>(piece_);
    piece += static_cast<std::ptrdiff_t>(time_ms >= piece[1].start_ms);
    piece_ = piece;
    if (!(time_ms < piece[1].start_ms)) [[unlikely]]
      return missed();
    const double fraction = piece->Fraction(time_ms);
    if (!(fraction > 0)) [[unlikely]]
      return time_ms > piece->start_ms ? found(piece->value) : missed();
    if (piece->form == Form::kLinear) [[likely]]
      return found(piece->Line(fraction));
    return found(piece->Cubic(fraction));
  }

 private:
  const void* piece_ = nullptr;
  // Never after the last key's time, so the cursor never moves on to that.
  double until_ms_ = -std::numeric_limits<double>::infinity();
  // Whether it is past the first pass, and the rest counts.
  bool laps_ = false;
  // -1 on a ping-pong's way back, and otherwise 1.
  double way_ = 0;
  double start_ms_ = 0;
  // These add up to exactly the time from the start to the lap's start.
  double lap_ms_ = 0;
  double lap_error_ms_ = 0;
  // The track's duration on the way back, and otherwise 0.
  double turn_ms_ = 0;
};

}  // namespace curvecast::internal
