#pragma once

#include <algorithm>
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
  template <typename T>
  void Aim(const Piece<T>* piece, double time_ms, Wrap wrap, double start_ms, double end_ms) {
    FindLap(time_ms, wrap, start_ms, end_ms);
    Enter(piece);
  }

  // Sets `value` to the track's at `time_ms`. False if that is elsewhere. T is that of the track.
  template <BuiltInPoint T>
  [[nodiscard, gnu::always_inline]] bool Sample(double time_ms, T& value) {
    if (laps_) [[unlikely]] {
      const double rest_ms = ((time_ms - start_ms_) - lap_ms_) - lap_error_ms_;
      time_ms = start_ms_ + (turn_ms_ + way_ * (rest_ms - turn_ms_));
    }
    const auto* piece = static_cast<const Piece<T>*>(piece_);
    if (!(time_ms < piece_end_ms_)) [[unlikely]] {
      if (!(time_ms < until_ms_)) return false;
      Enter(++piece);
      if (time_ms >= piece_end_ms_) return false;
    }
    if (time_ms > line_start_ms_) [[likely]] {
      StoreByPairs(piece->Line(piece->Fraction(time_ms)), value);
      return true;
    }
    const double fraction = piece->Fraction(time_ms);
    if (fraction > 0 && piece->form == Form::kCubic) {
      StoreByPairs(piece->Cubic(fraction), value);
      return true;
    }
    value = piece->value;
    return fraction == 0 && time_ms > piece->start_ms;
  }

 private:
  static constexpr double kNever = std::numeric_limits<double>::infinity();

  void FindLap(double time_ms, Wrap wrap, double start_ms, double end_ms);

  template <typename T>
  void Enter(const Piece<T>* piece) {
    piece_ = piece;
    piece_end_ms_ = std::min(piece[1].start_ms, until_ms_);
    line_start_ms_ =
        piece->form == Form::kLinear ? piece->start_ms + piece->length_ms * 0x1p-1000 : kNever;
  }

  const void* piece_ = nullptr;
  double piece_end_ms_ = -kNever;
  // After this time the piece is a line, and its fraction is over 0. For a hold that is never.
  double line_start_ms_ = kNever;
  // Never after the last key's time, so the cursor never moves on to that.
  double until_ms_ = -kNever;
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
