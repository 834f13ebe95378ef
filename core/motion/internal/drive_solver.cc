#include "curvecast/core/motion/internal/drive_solver.h"

#include <algorithm>
#include <cmath>

#include "curvecast/core/internal/meter.h"

namespace curvecast::internal {
namespace {

// Signed, and per millisecond.
double SpeedOfSquare(double square, bool reverse) {
  return std::sqrt(square) / (reverse ? -1000 : 1000);
}

}  // namespace

void DriveSolver::Solve(std::span<const SpeedCap> caps, const Terms& terms, Stages& stages) {
  const size_t count = caps.size();
  const auto cap = [&](size_t i) { return caps[terms.reverse ? count - 1 - i : i]; };
  const auto lower = [&](size_t i, size_t neighbour, double rate, size_t step) {
    // Across the seam the two are one place.
    const bool is_seam = step + 1 == count;
    const double run = is_seam ? 0 : std::abs(cap(i).distance - cap(neighbour).distance);
    squares_[i] = std::min(squares_[i], squares_[neighbour] + 2 * rate * run);
  };
  if (stages.Once()) {
    Spend(count);
    Hold(count * sizeof(double));
    squares_.reserve(count);
    table_ = std::make_shared<DriveTable>();
  }
  for (const size_t i : stages.Loop(count, 5)) {
    squares_.push_back(!terms.circles && (i == 0 || i + 1 == count) ? 0 : cap(i).square);
  }
  // A second lap carries the slowest place through the seam.
  const size_t steps = (terms.circles ? 2 * count : count) - 1;
  for (const size_t step : stages.Loop(steps, 15)) {
    lower((step + 1) % count, step % count, terms.acceleration, step);
  }
  for (const size_t step : stages.Loop(steps, 15)) {
    lower(count - 1 - (step + 1) % count, count - 1 - step % count, terms.braking, step);
  }
  if (stages.Once())
    table_->Add({cap(0).distance, SpeedOfSquare(squares_[0], terms.reverse)}, false);
  for (const size_t i : stages.Loop(count - 1, 80)) {
    AddCell(cap(i), cap(i + 1), squares_[i], squares_[i + 1], terms);
  }
  if (!stages.paused()) table_->Finish(stages);
}

// Within a cell the square is the least of three lines: accelerating from its start, the cap, and
// braking for its end. It changes from one to another only where two of them cross.
void DriveSolver::AddCell(const SpeedCap& from, const SpeedCap& to, double from_square,
                          double to_square, const Terms& terms) {
  const double run = std::abs(to.distance - from.distance);
  if (run == 0) return;
  const double rise = 2 * terms.acceleration;
  const double fall = 2 * terms.braking;
  const double slope = (to.square - from.square) / run;
  const auto accelerating = [&](double x) { return from_square + rise * x; };
  const auto capped = [&](double x) { return from.square + slope * x; };
  const auto braking = [&](double x) { return to_square + fall * (run - x); };
  const double peak = std::clamp((braking(0) - from_square) / (rise + fall), 0.0, run);
  double reaches_cap = peak;
  double leaves_cap = peak;
  if (capped(peak) < std::min(accelerating(peak), braking(peak))) {
    reaches_cap =
        rise > slope ? std::clamp((from.square - from_square) / (rise - slope), 0.0, peak) : 0;
    leaves_cap =
        fall > -slope ? std::clamp(run - (to.square - to_square) / (fall + slope), peak, run) : run;
  }
  const struct {
    Phase phase;
    double end;
    double square;
  } phases[] = {{Phase::kAccelerating, reaches_cap, accelerating(reaches_cap)},
                {Phase::kCapped, leaves_cap, braking(leaves_cap)},
                {Phase::kBraking, run, to_square}};
  double done = 0;
  for (const auto& [phase, end, square] : phases) {
    // A sliver is rounding, and would only keep the phases beside it apart.
    if (done == run || (end - done <= run * 1e-12 && end < run)) continue;
    const bool is_last = run - end <= run * 1e-12;
    done = is_last ? run : end;
    const double distance = is_last ? to.distance : from.distance + (terms.reverse ? -end : end);
    const double reached = is_last ? to_square : std::min(square, capped(end));
    table_->Add({distance, SpeedOfSquare(std::max(reached, 0.0), terms.reverse)},
                phase == last_phase_ && phase != Phase::kCapped);
    last_phase_ = phase;
  }
}

}  // namespace curvecast::internal
