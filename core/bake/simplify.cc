#include "curvecast/core/bake/simplify.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <utility>

#include "curvecast/core/bake/internal/reduce_reach.h"
#include "curvecast/core/bake/internal/simplify_fit.h"
#include "curvecast/core/curves/nearest.h"
#include "curvecast/core/internal/parts.h"
#include "curvecast/core/internal/stopped.h"

namespace curvecast {
namespace {

using internal::FitShape;
using internal::FittedSegment;
using internal::Outline;
using Index = Outline::Index;

// Roll, the left width and the right width.
using Trim = std::array<double, 3>;

constexpr double kRollTolerance = 0.02;

template <typename T>
class Simplifier {
 public:
  Simplifier(const Path<T>& path, const PathDetails& details, double tolerance)
      : path_(path), spline_(path.spline()), details_(details) {
    double largest = 0;
    for (const T& point : internal::Parts::Chain(spline_).points) {
      largest = std::max(largest, internal::Magnitude(point));
    }
    // More than the path's own size would gain nothing. The rest is room for rounding.
    width_tolerance_ = tolerance;
    if (largest > 0) tolerance = std::min(tolerance, 4 * largest);
    tolerance -= 32 * std::numeric_limits<double>::epsilon() * largest;
    // Fitting counts in a power of two near the tolerance, which is exact and keeps squares in
    // range.
    tolerance_ = std::frexp(tolerance, &exponent_);
    slack_ = internal::Parts::Chain(spline_).degree > 1 ? tolerance_ / 16 : 0;
    FindRollLap();
  }

  [[nodiscard]] std::optional<SimplifiedPath<T>> Simplify(FitShape shape,
                                                          std::span<const double> marks_u,
                                                          const std::stop_token& stop) const {
    if (tolerance_ <= 0 || stop.stop_requested()) return std::nullopt;
    const std::vector<double> us = Flatten(shape);
    if (us.empty()) return std::nullopt;
    std::vector<Vec4> vertices;
    vertices.reserve(us.size());
    for (const double u : us) vertices.push_back(Scaled(spline_.At(u)));
    const Outline outline(std::move(vertices), spline_.closed(), tolerance_ - slack_);
    const std::vector<FittedSegment> segments = FitSegments(outline, shape, EvenTrimTest(us), stop);
    if (stop.stop_requested()) return std::nullopt;

    SimplifiedPath<T> result = Assemble(segments, shape);
    if (result.spec.points.size() >= path_.point_count()) return std::nullopt;
    const auto simple = Spline<T>::Create(result.spec);
    if (!simple) return std::nullopt;
    std::vector<double> joints_u = {0};
    for (const FittedSegment& segment : segments) joints_u.push_back(us[segment.to]);
    CarryTrim(*simple, joints_u, result);
    CarryMarks(*simple, joints_u, marks_u, result);
    return result;
  }

 private:
  [[nodiscard]] bool has_trim() const { return path_.has_roll() || path_.has_widths(); }

  [[nodiscard]] Vec4 Scaled(const T& point) const {
    Vec4 scaled{};
    for (int axis = 0; axis < kDimensions<T>; ++axis) {
      scaled[axis] = std::ldexp(Component(point, axis), -exponent_);
    }
    return scaled;
  }

  [[nodiscard]] T Unscaled(const Vec4& scaled) const {
    T point{};
    for (int axis = 0; axis < kDimensions<T>; ++axis) {
      Component(point, axis) = std::ldexp(scaled[axis], exponent_);
    }
    return point;
  }

  // The `u` of each vertex of a polyline within the slack of the spline. Empty if that takes so
  // many that the result could not have fewer points than the original.
  [[nodiscard]] std::vector<double> Flatten(FitShape shape) const {
    const auto degree = static_cast<double>(internal::Parts::Chain(spline_).degree);
    const auto point_count = static_cast<double>(path_.point_count());
    const double most_vertices = std::min(64 * point_count + 4096, 4 * point_count + 2e6);
    // A fit sees only vertices, so a long edge among short ones needs some of its own.
    const double longest_edge = std::max(std::ldexp(tolerance_, exponent_ + 1),
                                         2 * spline_.length() / spline_.segment_count());
    std::vector<double> us = {0};
    for (int i = 0; i < spline_.segment_count(); ++i) {
      if (spline_.SegmentLength(i) == 0 && !has_trim() && i + 1 < spline_.segment_count()) continue;
      // A chord over a share h of a segment misses by at most h^2 / 8 of its acceleration.
      const std::span<const T> velocity = internal::Parts::Chain(spline_).VelocityOf(i);
      double acceleration = 0;
      for (size_t k = 1; k < velocity.size(); ++k) {
        const double change = Length(Scaled(velocity[k] - velocity[k - 1]));
        acceleration = std::max(acceleration, (degree - 1) * change);
      }
      double edges = has_trim() ? degree : 1;
      if (acceleration > 0) edges = std::max(edges, std::sqrt(acceleration / (8 * slack_)));
      if (shape == FitShape::kSmooth) {
        edges = std::max(edges, spline_.SegmentLength(i) / longest_edge);
      }
      edges = std::ceil(edges);
      if (static_cast<double>(us.size()) + edges > most_vertices) return {};
      for (int edge = 1; edge <= static_cast<int>(edges); ++edge) us.push_back(i + edge / edges);
    }
    return us;
  }

  // On a closed path, the roll before the first point that gives one belongs to the end of the lap,
  // and so may be whole turns ahead.
  void FindRollLap() {
    const auto& roll = details_.roll;
    const auto given = std::find_if(roll.begin(), roll.end(), [](auto r) { return r.has_value(); });
    if (!spline_.closed() || given == roll.end()) return;
    first_roll_u_ = path_.UOfPoint(given - roll.begin());
    const double drop = path_.Roll(std::nextafter(first_roll_u_, 0.0)) - path_.Roll(first_roll_u_);
    roll_lap_ = 2 * kPi * std::round(drop / (2 * kPi));
  }

  [[nodiscard]] Trim TrimAt(double u) const {
    return {path_.Roll(u) - (u < first_roll_u_ ? roll_lap_ : 0), path_.WidthLeft(u),
            path_.WidthRight(u)};
  }

  // Lets vertices be joined only where roll and widths change evenly along them.
  [[nodiscard]] internal::MayJoin EvenTrimTest(const std::vector<double>& us) const {
    if (!has_trim()) return [](Index /*from*/, Index /*to*/) { return true; };
    std::vector<std::pair<double, Trim>> at;
    at.reserve(us.size());
    for (const double u : us) at.emplace_back(spline_.DistanceAt(u), TrimAt(u));
    const Trim allowed = {kRollTolerance, width_tolerance_, width_tolerance_};
    return [at = std::move(at), allowed](Index from, Index to) {
      const auto& [start, first] = at[from];
      const auto& [end, last] = at[to];
      for (Index i = from + 1; i < to; ++i) {
        const double share = end > start ? (at[i].first - start) / (end - start) : 0;
        for (size_t k = 0; k < allowed.size(); ++k) {
          const double even = first[k] + (last[k] - first[k]) * share;
          if (std::abs(at[i].second[k] - even) > allowed[k]) return false;
        }
      }
      return true;
    };
  }

  [[nodiscard]] SimplifiedPath<T> Assemble(const std::vector<FittedSegment>& segments,
                                           FitShape shape) const {
    SimplifiedPath<T> result;
    result.spec.kind = shape == FitShape::kSmooth ? SplineKind::kCubic : SplineKind::kLinear;
    result.spec.closed = spline_.closed();
    result.details.framing = details_.framing;
    std::vector<T>& points = result.spec.points;
    for (const FittedSegment& segment : segments) {
      points.push_back(Unscaled(segment.curve.p0));
      if (shape == FitShape::kSmooth) {
        points.insert(points.end(), {Unscaled(segment.curve.p1), Unscaled(segment.curve.p2)});
      }
      result.error = std::max(result.error, std::ldexp(segment.error + slack_, exponent_));
    }
    // Even a closed polyline needs two points.
    if (!spline_.closed() || points.size() == 1) {
      points.push_back(Unscaled(segments.back().curve.p3));
    }
    return result;
  }

  void CarryTrim(const Spline<T>& simple, const std::vector<double>& joints_u,
                 SimplifiedPath<T>& result) const {
    const auto gives = [](const std::vector<std::optional<double>>& values) {
      return std::any_of(values.begin(), values.end(), [](auto v) { return v.has_value(); });
    };
    const bool left = gives(details_.width_left);
    const bool right = gives(details_.width_right);
    const size_t degree = internal::Parts::Chain(simple).degree;
    for (size_t i = 0; has_trim() && i < result.spec.points.size(); ++i) {
      const size_t segment = i / degree;
      double u = joints_u[segment];
      if (const double length = i % degree == 0 ? 0 : simple.SegmentLength(segment); length > 0) {
        const double travelled = simple.DistanceAt(1.0 * i / degree) - simple.DistanceAt(segment);
        const double start = spline_.DistanceAt(u);
        const double end = spline_.DistanceAt(joints_u[segment + 1]);
        u = spline_.UAt(std::min(start + (end - start) * (travelled / length), end));
      }
      const Trim trim = TrimAt(u);
      if (path_.has_roll()) result.details.roll.emplace_back(trim[0]);
      if (left) result.details.width_left.emplace_back(trim[1]);
      if (right) result.details.width_right.emplace_back(trim[2]);
    }
  }

  // A mark goes to the nearest place on its own segment, whatever other part of the path is nearer.
  void CarryMarks(const Spline<T>& simple, const std::vector<double>& joints_u,
                  std::span<const double> marks_u, SimplifiedPath<T>& result) const {
    const NearestIndex<T> nearest(simple);
    for (const double mark_u : marks_u) {
      const double u = spline_.NormalizeU(mark_u);
      const auto after = std::upper_bound(joints_u.begin(), joints_u.end(), u);
      const auto segment = static_cast<int>(after - joints_u.begin()) - 1;
      double distance = simple.DistanceAt(segment);
      if (u > joints_u[segment]) {
        const double half = simple.SegmentLength(segment) / 2;
        const double found =
            nearest.Find(spline_.At(u), DistanceWindow{distance + half, half}).distance;
        // The end of a loop is found as its start.
        distance = found < distance - half ? distance + 2 * half : found;
      }
      result.mark_distances.push_back(distance);
    }
  }

  const Path<T>& path_;
  const Spline<T>& spline_;
  const PathDetails& details_;
  double width_tolerance_ = 0;
  // These two count in units of 2 to the power of `exponent_`. The slack is spent on flattening.
  double tolerance_ = 0;
  double slack_ = 0;
  int exponent_ = 0;
  double first_roll_u_ = 0;
  double roll_lap_ = 0;
};

}  // namespace

template <BuiltInPoint T>
Result<std::optional<SimplifiedPath<T>>> SimplifyPath(const Path<T>& path,
                                                      const PathDetails& details, double tolerance,
                                                      std::span<const double> marks_u,
                                                      const std::stop_token& stop) {
  if (auto valid = internal::CheckReductionTolerance(tolerance); !valid) return Forward(valid);
  const Simplifier<T> simplifier(path, details, tolerance);
  std::optional<SimplifiedPath<T>> result;
  if (kDimensions<T> != 1) result = simplifier.Simplify(FitShape::kSmooth, marks_u, stop);
  if (!result && (kDimensions<T> == 1 || internal::Parts::Chain(path.spline()).degree == 1)) {
    result = simplifier.Simplify(FitShape::kStraight, marks_u, stop);
  }
  if (stop.stop_requested()) return Stopped();
  return result;
}

template Result<std::optional<SimplifiedPath<double>>> SimplifyPath(const Path<double>&,
                                                                    const PathDetails&, double,
                                                                    std::span<const double>,
                                                                    const std::stop_token&);
template Result<std::optional<SimplifiedPath<Vec2>>> SimplifyPath(const Path<Vec2>&,
                                                                  const PathDetails&, double,
                                                                  std::span<const double>,
                                                                  const std::stop_token&);
template Result<std::optional<SimplifiedPath<Vec3>>> SimplifyPath(const Path<Vec3>&,
                                                                  const PathDetails&, double,
                                                                  std::span<const double>,
                                                                  const std::stop_token&);
template Result<std::optional<SimplifiedPath<Vec4>>> SimplifyPath(const Path<Vec4>&,
                                                                  const PathDetails&, double,
                                                                  std::span<const double>,
                                                                  const std::stop_token&);

}  // namespace curvecast
