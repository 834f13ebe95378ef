#include "curvecast/core/bake/internal/simplify_fit.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include "curvecast/core/bake/internal/reduce_reach.h"
#include "curvecast/core/internal/meter.h"

namespace curvecast::internal {
namespace {

using Cubic = CubicBezier<Vec4>;
using Index = Outline::Index;

struct Motion {
  Vec4 position;
  Vec4 velocity;
};

Motion MotionAt(const Cubic& c, double t) {
  const double s = 1 - t;
  const Vec4 first = c.p1 - c.p0;
  const Vec4 second = c.p2 - c.p0;
  const Vec4 third = c.p3 - c.p0;
  return {c.p0 + (first * (3 * s * s * t) + second * (3 * s * t * t) + third * (t * t * t)),
          first * (3 * s * s) + (second - first) * (6 * s * t) + (third - second) * (3 * t * t)};
}

double GapToEdge(const Vec4& point, const Vec4& start, const Vec4& end) {
  const Vec4 edge = end - start;
  const double ahead = Dot(point - start, edge);
  if (ahead <= 0) return Length(point - start);
  return Length(point - start - edge * std::min(ahead / Dot(edge, edge), 1.0));
}

// The greater of two errors, where not a number is the greatest.
double Worse(double error, double other) {
  return std::isnan(other) ? HUGE_VAL : std::max(error, other);
}

Cubic Straight(const Vec4& start, const Vec4& end) {
  const Vec4 third = (end - start) / 3;
  return {start, start + third, end - third, end};
}

// One try at a segment for the vertices `from` to `to`. Each vertex is paired with a parameter.
class Attempt {
 public:
  Attempt(const Outline& outline, Index from, Index to) : outline_(outline), from_(from), to_(to) {
    const double length = outline.Along(to) - outline.Along(from);
    parameters_.reserve(to - from + 1);
    for (Index i = from; i <= to; ++i) {
      const double share = length > 0 ? (outline.Along(i) - outline.Along(from)) / length : 0.5;
      parameters_.push_back(std::clamp(share, 0.0, 1.0));
    }
    parameters_.front() = 0;
    parameters_.back() = 1;
  }

  std::optional<FittedSegment> Line() {
    const Cubic line = Straight(outline_.At(from_), outline_.At(to_));
    Slide(line);
    return Verified(line);
  }

  // Alternates between the best handles for the parameters, and the best parameters for the curve.
  std::optional<FittedSegment> Curve(const Joint& start, const Joint& end) {
    constexpr int kRounds = 12;
    double previous_gap = HUGE_VAL;
    for (int round = 0; round < kRounds; ++round) {
      const Cubic curve = BestHandles(start, end);
      const double gap = Slide(curve);
      if (gap <= outline_.tolerance()) {
        if (auto segment = Verified(curve)) return segment;
      }
      // Progress only slows down, so stop if even the present pace would not do.
      if (gap - (previous_gap - gap) * (kRounds - round) > outline_.tolerance()) break;
      previous_gap = gap;
    }
    return std::nullopt;
  }

 private:
  [[nodiscard]] const Vec4& Vertex(size_t k) const {
    return outline_.At(from_ + static_cast<Index>(k));
  }

  // Least squares for the two handles, each along its joint's direction if that has one.
  [[nodiscard]] Cubic BestHandles(const Joint& start, const Joint& end) const {
    const Vec4 chord = end.position - start.position;
    // A slight pull towards a straight line settles what too few vertices leave open.
    constexpr double kPull = 1e-3;
    double out_out = kPull;
    double out_in = 0;
    double in_in = kPull;
    Vec4 out_sum = chord * (kPull / 3);
    Vec4 in_sum = out_sum;
    for (size_t k = 0; k < parameters_.size(); ++k) {
      const double t = parameters_[k];
      const double out_share = 3 * (1 - t) * (1 - t) * t;
      const double in_share = -3 * (1 - t) * t * t;
      const Vec4 rest = Vertex(k) - start.position - chord * (t * t * (3 - 2 * t));
      out_out += out_share * out_share;
      out_in += out_share * in_share;
      in_in += in_share * in_share;
      out_sum = out_sum + rest * out_share;
      in_sum = in_sum + rest * in_share;
    }

    // A handle that vanished or pointed backwards would make a kink.
    // Pins may be far closer than the tolerance, and longer handles would then double back.
    const double least_span = start.is_pin || end.is_pin ? 0 : outline_.tolerance();
    const double shortest = std::max(Length(chord), least_span) / 16;
    const auto held = [&](const Joint& joint, const Vec4& handle) {
      if (!joint.direction) return handle;
      return *joint.direction * std::max(Dot(handle, *joint.direction), shortest);
    };
    const auto out_for = [&](const Vec4& in) {
      return held(start, (out_sum - in * out_in) / out_out);
    };
    const auto in_for = [&](const Vec4& out) { return held(end, (in_sum - out * out_in) / in_in); };
    // Solving for each in turn cuts the error by nearly half a round, and by more on a bend.
    Vec4 in = in_for((out_sum * in_in - in_sum * out_in) / (out_out * in_in - out_in * out_in));
    for (int round = 0; round < 16; ++round) in = in_for(out_for(in));
    return {start.position, start.position + out_for(in), end.position - in, end.position};
  }

  // Moves each inner parameter towards its vertex's nearest place, and returns the greatest gap. A
  // parameter may fall back only as far as noise explains, so that a way there and back is kept.
  double Slide(const Cubic& curve) {
    const double length =
        Length(curve.p1 - curve.p0) + Length(curve.p2 - curve.p1) + Length(curve.p3 - curve.p2);
    const double leeway = outline_.tolerance() / std::max(length, outline_.tolerance());
    double furthest = 0;
    double gap = 0;
    for (size_t k = 1; k + 1 < parameters_.size(); ++k) {
      double& t = parameters_[k];
      const Motion at = MotionAt(curve, t);
      const double squared_speed = Dot(at.velocity, at.velocity);
      if (squared_speed > 0) t += Dot(Vertex(k) - at.position, at.velocity) / squared_speed;
      t = std::clamp(t, std::max(furthest - leeway, 0.0), 1.0);
      furthest = std::max(furthest, t);
      gap = Worse(gap, Length(Vertex(k) - MotionAt(curve, t).position));
    }
    return gap;
  }

  // Each edge is paired with the part of the curve between its parameters. If that part's control
  // points are near the edge, so is all of it. If its ends are also near the edge's ends, it passes
  // every point of the edge. So the bound holds both ways, and between the vertices too.
  [[nodiscard]] std::optional<FittedSegment> Verified(const Cubic& curve) const {
    Motion start = MotionAt(curve, 0);
    double error = Length(start.position - Vertex(0));
    for (size_t k = 1; k < parameters_.size(); ++k) {
      const Motion end = MotionAt(curve, parameters_[k]);
      const double third = (parameters_[k] - parameters_[k - 1]) / 3;
      error = Worse(error, Length(end.position - Vertex(k)));
      for (const Vec4& handle :
           {start.position + start.velocity * third, end.position - end.velocity * third}) {
        error = Worse(error, GapToEdge(handle, Vertex(k - 1), Vertex(k)));
      }
      if (error > outline_.tolerance()) return std::nullopt;
      start = end;
    }
    return FittedSegment{curve, to_, error, parameters_};
  }

  const Outline& outline_;
  Index from_;
  Index to_;
  std::vector<double> parameters_;
};

class Fitter {
 public:
  Fitter(const Outline& outline, FitShape shape, std::stop_token stop)
      : outline_(outline), shape_(shape), stop_(std::move(stop)) {}

  // Appends the segments from vertex `from` to the corner at `limit`.
  void FitRun(Index from, Index limit, std::vector<FittedSegment>& segments) const {
    std::optional<Index> previous;
    while (from < limit && !stop_.stop_requested()) {
      const Joint start = JointAt(from);
      std::optional<FittedSegment> best;
      const auto fits = [&](Index end) {
        const std::optional<FittedSegment> segment = Fit(from, start, end);
        if (segment) best = segment;
        return segment.has_value();
      };
      Index to = FarthestReach(from, from + 1, limit, fits);
      // Noise can spoil a short segment where a long one would fit.
      for (const Index factor : {4, 16, 64}) {
        const bool is_short = outline_.Along(to) - outline_.Along(from) < 8 * outline_.tolerance();
        const Index further = std::min(limit, from + factor * (to - from));
        if (is_short && further > to && fits(further))
          to = FarthestReach(from, further, limit, fits);
      }
      segments.push_back(best ? *best : OneEdge(from, start));
      if (to == limit && previous) Balance(*previous, from, segments);
      previous = std::exchange(from, to);
    }
  }

 private:
  [[nodiscard]] Joint JointAt(Index i) const {
    return shape_ == FitShape::kSmooth ? outline_.JointAt(i) : Joint{outline_.At(i), std::nullopt};
  }

  [[nodiscard]] std::optional<FittedSegment> Fit(Index from, const Joint& start, Index to) const {
    if (stop_.stop_requested()) return std::nullopt;
    Spend(10 * (to - from));
    Attempt attempt(outline_, from, to);
    return shape_ == FitShape::kSmooth ? attempt.Curve(start, JointAt(to)) : attempt.Line();
  }

  // Always succeeds: joints are within half the tolerance, and these handles are shorter than that.
  [[nodiscard]] FittedSegment OneEdge(Index from, const Joint& start) const {
    if (const auto segment = Fit(from, start, from + 1)) return *segment;
    const Joint end = JointAt(from + 1);
    const double handle = outline_.tolerance() / 4;
    const Cubic curve = {start.position, start.position + start.direction.value_or(Vec4{}) * handle,
                         end.position - end.direction.value_or(Vec4{}) * handle, end.position};
    return {curve, from + 1, outline_.tolerance() * 0.75, {0, 1}};
  }

  // A run may end in a stub, which has to bend hard. This shares the last two segments out evenly.
  void Balance(Index from, Index joint, std::vector<FittedSegment>& segments) const {
    const Index to = segments.back().to;
    const Index middle = (from + to) / 2;
    if (shape_ != FitShape::kSmooth || joint <= middle) return;
    const auto first = Fit(from, JointAt(from), middle);
    const auto second = Fit(middle, JointAt(middle), to);
    if (!first || !second) return;
    segments[segments.size() - 2] = *first;
    segments.back() = *second;
  }

  const Outline& outline_;
  FitShape shape_;
  std::stop_token stop_;
};

}  // namespace

std::vector<FittedSegment> FitSegments(const Outline& outline, FitShape shape,
                                       const std::stop_token& stop) {
  const Fitter fitter(outline, shape, stop);
  std::vector<FittedSegment> segments;
  for (Index from = 0; from < outline.last(); from = segments.back().to) {
    fitter.FitRun(from, outline.NextCorner(from), segments);
    if (stop.stop_requested()) break;
  }
  return segments;
}

}  // namespace curvecast::internal
