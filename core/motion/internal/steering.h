#pragma once

#include <cmath>
#include <vector>

#include "curvecast/core/internal/function_ref.h"
#include "curvecast/core/math/box.h"
#include "curvecast/core/motion/event_schedule.h"

namespace curvecast::internal {

// The time that a steered instance plays, as a function of its clock's time. It is built by giving
// it each change in order of time, and then calling Finish. Immutable from there on.
class Steering {
 public:
  // What is played, as far as time goes.
  struct Reel {
    // The caller's own number for it.
    size_t id = 0;
    // The time played stays within these. Either may be infinite.
    Box<double> ends = {-HUGE_VAL, HUGE_VAL};
  };

  struct State {
    double played_ms;
    // 0 before the start, and while it is held at an end.
    double rate;
    size_t reel;
    // The rate that it would have otherwise.
    double set_rate;
    bool started;
  };

  // A rate on its way to another.
  struct Ramp {
    double rate;
    double target;
    double left_ms;
  };

  // A stretch of time played that lies within one reel, and goes one way.
  struct Sweep {
    size_t reel;
    // In the form that EventSchedule::Steered describes.
    TimeWindow window;
    bool backwards;
    // When the clock passed a time in it.
    FunctionRef<double(double played_ms)> clock_ms;
  };

  // At `start_ms` it plays `origin_ms` plus `phase_ms`, with the bits that a Playhead gives.
  Steering(double start_ms, double rate, double phase_ms, double origin_ms, Reel reel);

  // Lets the clock run to `clock_ms`, unless it is past that, and gives the time played then.
  double RunTo(double clock_ms);
  // These take effect at the time that it has run to.
  void SetRate(double rate, double ramp_ms);
  void Jump(double played_ms, Reel reel);
  [[nodiscard]] Ramp ramp() const;
  void Finish() { RunTo(HUGE_VAL); }

  [[nodiscard]] State At(double clock_ms) const;

  // Hands `visit` what is played in a window of the clock, in order. Neighbouring windows share no
  // time and leave none out, and a jump plays none. It stops at the first failure.
  [[nodiscard]] Result<> ForEachSweep(const TimeWindow& window,
                                      FunctionRef<Result<>(const Sweep&)> visit) const;

 private:
  // Within it the rate changes evenly, and keeps its sign.
  struct Piece {
    double start_ms;
    double end_ms;
    double rate;
    double end_rate;
    // It begins by playing their sum.
    double phase_ms;
    double origin_ms;
    Reel reel;

    // Never runs against the rate as `clock_ms` rises, whatever the rounding.
    [[nodiscard]] double Played(double clock_ms) const;
    [[nodiscard]] double RateAt(double clock_ms) const;
    [[nodiscard]] double ClockMs(double played_ms) const;
  };

  [[nodiscard]] const Piece& PieceAt(double clock_ms) const;
  void AddPiece(double end_ms, double end_rate);

  // The first takes no time, and holds the start.
  std::vector<Piece> pieces_;
  // Begins at the time that it has run to. Its end is that of the ramp, if one is under way.
  Piece next_;
};

}  // namespace curvecast::internal
