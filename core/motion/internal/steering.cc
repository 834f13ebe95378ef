#include "curvecast/core/motion/internal/steering.h"

#include <algorithm>

namespace curvecast::internal {
namespace {

// A marker on an end may be timed this far to either side of it, through rounding.
double SlackOf(const Box<double>& ends) {
  const double least = std::isfinite(ends.min) ? std::abs(ends.min) : 0;
  return std::isfinite(ends.max) ? (least + std::abs(ends.max)) * 0x1p-48 : 0;
}

// The time at which to cut a window of markers, so that being at an end is being past those there.
double CutAt(double played_ms, const Box<double>& ends, bool backwards) {
  const double slack = SlackOf(ends);
  if (played_ms >= ends.max - slack) return backwards ? ends.max - slack : ends.max + slack;
  return backwards && played_ms <= ends.min ? ends.min - slack : played_ms;
}

}  // namespace

double Steering::Piece::Played(double clock_ms) const {
  const double since_ms = std::clamp(clock_ms, start_ms, end_ms) - start_ms;
  double moved_ms = since_ms * rate;
  if (end_rate != rate && since_ms > 0) {
    // Counted from the slower end, both factors grow together.
    const double length_ms = end_ms - start_ms;
    const auto from_slow_end = [&](double slow, double fast, double ms) {
      return ms * (slow + (fast - slow) * (ms / length_ms) / 2);
    };
    moved_ms = std::abs(end_rate) > std::abs(rate)
                   ? from_slow_end(rate, end_rate, since_ms)
                   : from_slow_end(end_rate, rate, length_ms) -
                         from_slow_end(end_rate, rate, length_ms - since_ms);
  }
  return std::clamp((moved_ms + phase_ms) + origin_ms, reel.ends.min, reel.ends.max);
}

double Steering::Piece::RateAt(double clock_ms) const {
  if (end_rate == rate || clock_ms >= end_ms) return end_rate;
  return rate + (end_rate - rate) * ((clock_ms - start_ms) / (end_ms - start_ms));
}

double Steering::Piece::ClockMs(double played_ms) const {
  const double moved_ms = std::abs((played_ms - origin_ms) - phase_ms);
  const double speed = std::abs(rate);
  double speed_then = speed;
  if (end_rate != rate) {
    const double gain = (std::abs(end_rate) - speed) / (end_ms - start_ms);
    speed_then = std::sqrt(std::max(0.0, speed * speed + 2 * gain * moved_ms));
  }
  return start_ms + (speed + speed_then > 0 ? moved_ms / ((speed + speed_then) / 2) : 0);
}

Steering::Steering(double start_ms, double rate, double phase_ms, double origin_ms, Reel reel)
    : next_{start_ms, start_ms, rate, rate, phase_ms, origin_ms, reel} {
  pieces_.push_back(next_);
}

void Steering::AddPiece(double end_ms, double end_rate) {
  if (end_ms > next_.start_ms) {
    Piece& piece = pieces_.emplace_back(next_);
    piece.end_ms = end_ms;
    piece.end_rate = end_rate;
    if (end_ms < HUGE_VAL) Jump(piece.Played(end_ms), piece.reel);
    next_.start_ms = end_ms;
  }
  next_.rate = end_rate;
}

double Steering::RunTo(double clock_ms) {
  if (next_.rate != next_.end_rate && clock_ms > next_.start_ms) {
    const Piece ramp = next_;
    if (ramp.rate * ramp.end_rate < 0) {
      const double share = ramp.rate / (ramp.rate - ramp.end_rate);
      const double turn_ms = ramp.start_ms + (ramp.end_ms - ramp.start_ms) * share;
      if (turn_ms <= clock_ms) AddPiece(turn_ms, 0);
    }
    AddPiece(std::min(clock_ms, ramp.end_ms), next_.RateAt(clock_ms));
  }
  AddPiece(clock_ms, next_.rate);
  return std::clamp(next_.phase_ms + next_.origin_ms, next_.reel.ends.min, next_.reel.ends.max);
}

void Steering::SetRate(double rate, double ramp_ms) {
  next_.end_ms = next_.start_ms + ramp_ms;
  next_.end_rate = rate;
  if (!(next_.end_ms > next_.start_ms)) next_.rate = rate;
}

void Steering::Jump(double played_ms, Reel reel) {
  next_.phase_ms = 0;
  next_.origin_ms = std::clamp(played_ms, reel.ends.min, reel.ends.max);
  next_.reel = reel;
}

Steering::Ramp Steering::ramp() const {
  return {next_.rate, next_.end_rate,
          next_.rate != next_.end_rate ? next_.end_ms - next_.start_ms : 0};
}

const Steering::Piece& Steering::PieceAt(double clock_ms) const {
  return *(
      std::ranges::upper_bound(pieces_.begin() + 1, pieces_.end(), clock_ms, {}, &Piece::start_ms) -
      1);
}

Steering::State Steering::At(double clock_ms) const {
  const Piece& piece = PieceAt(clock_ms);
  const double played_ms = piece.Played(clock_ms);
  const bool started = clock_ms >= piece.start_ms;
  const double rate = piece.RateAt(clock_ms);
  const bool held = rate < 0 ? played_ms <= piece.reel.ends.min : played_ms >= piece.reel.ends.max;
  return {played_ms, held || !started ? 0 : rate, piece.reel.id, rate, started};
}

Result<> Steering::ForEachSweep(const TimeWindow& window,
                                FunctionRef<Result<>(const Sweep&)> visit) const {
  const Piece& first = pieces_[0];
  const bool starts = window.Holds(first.start_ms);
  if (starts || (window.include_from && window.from_ms > first.start_ms)) {
    const double clock_ms = starts ? first.start_ms : window.from_ms;
    const Piece& piece = starts ? first : PieceAt(clock_ms);
    const double played_ms = piece.Played(clock_ms);
    const Box<double>& ends = piece.reel.ends;
    const TimeWindow instant = {std::min(played_ms, ends.max - SlackOf(ends)),
                                CutAt(played_ms, ends, /*backwards=*/false), true};
    const auto then = [&](double /*played_ms*/) { return clock_ms; };
    if (auto ok = visit({piece.reel.id, instant, false, then}); !ok) return ok;
  }
  for (const Piece* piece = &PieceAt(window.from_ms);
       piece != pieces_.data() + pieces_.size() && piece->start_ms < window.to_ms; ++piece) {
    const bool backwards = piece->rate + piece->end_rate < 0;
    const double from_ms = CutAt(piece->Played(window.from_ms), piece->reel.ends, backwards);
    const double to_ms = CutAt(piece->Played(window.to_ms), piece->reel.ends, backwards);
    if (from_ms == to_ms) continue;
    const auto passed = [&](double played_ms) {
      return std::min(piece->ClockMs(played_ms), piece->end_ms);
    };
    const TimeWindow played = {std::min(from_ms, to_ms), std::max(from_ms, to_ms)};
    if (auto ok = visit({piece->reel.id, played, backwards, passed}); !ok) return ok;
  }
  return {};
}

}  // namespace curvecast::internal
