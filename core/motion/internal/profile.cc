#include "curvecast/core/motion/internal/profile.h"

#include <algorithm>
#include <cassert>
#include <cmath>

#include "curvecast/core/math/elementary.h"

namespace curvecast::internal {

void Profile::Begin(Range range, size_t knot_count) {
  range_ = range;
  if (knot_count > 0) knots_.reserve(knot_count + (range.closed ? 1 : 0));
}

void Profile::Add(const Knot& knot) {
  // The outermost points of an open B-spline share a place with their neighbours, which lie
  // nearer to it and so have the say.
  if (!knots_.empty() && knots_.back().u == knot.u) {
    if (knot.u > 0) return;
    knots_.pop_back();
  }
  knots_.push_back(knot);
}

void Profile::Finish(Quantity quantity, Stages& stages) {
  if (stages.paused() || knots_.empty()) return;
  if (stages.Once(15 * static_cast<int64_t>(knots_.size()))) {
    steps_ = quantity == Quantity::kSteps;
    if (range_.closed) CloseLoop(quantity);
    slopes_.resize(knots_.size() - 1);
  }
  if (slopes_.empty()) return;

  for (const size_t piece : stages.Loop(slopes_.size() - 1, 20)) JoinSmoothly(piece, piece + 1);
  if (!stages.Once()) return;
  if (range_.closed) {
    JoinSmoothly(slopes_.size() - 1, 0);
    return;
  }
  // An outer knot short of the end keeps slope 0, to meet the value that is held beyond it.
  if (knots_.front().distance == 0) slopes_.front().start = 1;
  if (knots_.back().distance == range_.distance) slopes_.back().end = 1;
}

void Profile::CloseLoop(Quantity quantity) {
  const Knot first = knots_.front();
  Knot again = first;
  if (quantity == Quantity::kAngle) {
    // Exactly half a turn goes back the way it came.
    const double turns = (knots_.back().value - first.value) / (2 * kPi);
    again.value += 2 * kPi * std::copysign(std::ceil(std::abs(turns) - 0.5), turns);
  }
  knots_.push_back(again);
  for (size_t i = 1; i < knots_.size(); ++i) {
    if (knots_[i].u > first.u) continue;
    knots_[i].u += range_.u;
    knots_[i].distance += range_.distance;
  }
}

// The shared slope is a weighted harmonic mean of the two mean slopes (Fritsch and Butland). That
// is at most 3 times either, which keeps a cubic monotone.
void Profile::JoinSmoothly(size_t piece, size_t next_piece) {
  const double run = knots_[piece + 1].distance - knots_[piece].distance;
  const double rise = knots_[piece + 1].value - knots_[piece].value;
  const double next_run = knots_[next_piece + 1].distance - knots_[next_piece].distance;
  const double next_rise = knots_[next_piece + 1].value - knots_[next_piece].value;
  if (run <= 0 || next_run <= 0 || next_rise == 0) return;
  // The slopes themselves could overflow, so only their ratio is formed.
  const double ratio = (rise / next_rise) * (next_run / run);
  const bool keeps_its_way = ratio > 0;
  if (!keeps_its_way) return;
  const double weight = (1 + next_run / (run + next_run)) / 3;
  slopes_[piece].end = 1 / (weight + (1 - weight) * ratio);
  slopes_[next_piece].start = 1 / (weight / ratio + (1 - weight));
}

size_t Profile::HeapBytes() const {
  return knots_.capacity() * sizeof(Knot) + slopes_.capacity() * sizeof(Slopes);
}

double Profile::At(double u, double distance) const {
  assert(!empty());
  if (range_.closed && u < knots_.front().u) {
    u += range_.u;
    distance += range_.distance;
  }
  const auto next = std::upper_bound(knots_.begin(), knots_.end(), u,
                                     [](double place, const Knot& knot) { return place < knot.u; });
  if (next == knots_.begin()) return next->value;
  const Knot& from = *(next - 1);
  if (next == knots_.end() || steps_) return from.value;

  // Between knots that coincide, only `u` moves on.
  const double run = next->distance - from.distance;
  const double t = run > 0 ? (distance - from.distance) / run : (u - from.u) / (next->u - from.u);
  const double s = 1 - t;
  const Slopes& slopes = slopes_[next - knots_.begin() - 1];
  const double share = t * (slopes.start * s * s + (3 - slopes.end) * s * t + t * t);
  return std::clamp(from.value + (next->value - from.value) * share,
                    std::min(from.value, next->value), std::max(from.value, next->value));
}

}  // namespace curvecast::internal
