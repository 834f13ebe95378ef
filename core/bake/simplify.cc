#include "curvecast/core/bake/simplify.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "curvecast/core/bake/internal/reduce_reach.h"
#include "curvecast/core/bake/internal/simplify_details.h"
#include "curvecast/core/bake/internal/simplify_fit.h"
#include "curvecast/core/curves/nearest.h"
#include "curvecast/core/internal/parts.h"
#include "curvecast/core/internal/stopped.h"
#include "curvecast/core/motion/internal/reading.h"

namespace curvecast {
namespace {

using internal::FitShape;
using internal::FittedSegment;
using internal::Outline;
using Index = Outline::Index;

// A pin that is this near to a vertex, in `u`, is taken to be on it.
constexpr double kSamePinU = 1e-6;

double Corresponding(std::span<const double> from, std::span<const double> to, double distance) {
  if (!(distance > from.front())) return to.front();
  if (distance >= from.back()) return to.back();
  const size_t next = std::ranges::upper_bound(from, distance) - from.begin();
  const double share = (distance - from[next - 1]) / (from[next] - from[next - 1]);
  return std::min(to[next - 1] + (to[next] - to[next - 1]) * share, to[next]);
}

template <typename T>
class Simplifier {
 public:
  Simplifier(const Path<T>& path, const PathDetails& details, double tolerance,
             const std::vector<PathPin<T>>& pins)
      : path_(path), spline_(path.spline()), details_(details), pins_(pins) {
    double largest = 0;
    for (const T& point : internal::Parts::Chain(spline_).points) {
      largest = std::max(largest, internal::Magnitude(point));
    }
    // More than the path's own size would gain nothing. The rest is room for rounding.
    given_tolerance_ = tolerance;
    if (largest > 0) tolerance = std::min(tolerance, 4 * largest);
    tolerance -= 32 * std::numeric_limits<double>::epsilon() * largest;
    // Fitting counts in a power of two near the tolerance, which is exact and keeps squares in
    // range.
    tolerance_ = std::frexp(tolerance, &exponent_);
    slack_ = internal::Parts::Chain(spline_).degree > 1 ? tolerance_ / 16 : 0;
  }

  [[nodiscard]] std::optional<SimplifiedPath<T>> Simplify(FitShape shape,
                                                          std::span<const double> marks_u,
                                                          const std::stop_token& stop) const {
    if (tolerance_ <= 0 || stop.stop_requested()) return std::nullopt;
    std::vector<double> us = Flatten(shape);
    if (us.empty()) return std::nullopt;
    const std::vector<Index> pinned = AddPins(us);
    std::vector<Vec4> vertices;
    vertices.reserve(us.size());
    for (const double u : us) vertices.push_back(Scaled(spline_.At(u)));
    const Outline outline(std::move(vertices), spline_.closed(), tolerance_ - slack_,
                          Directions(pinned));
    const std::vector<FittedSegment> segments = FitSegments(outline, shape, stop);
    if (stop.stop_requested()) return std::nullopt;

    SimplifiedPath<T> result = Assemble(segments, shape);
    if (result.spec.points.size() >= path_.point_count()) return std::nullopt;
    const auto simple = Spline<T>::Create(result.spec);
    if (!simple) return std::nullopt;
    for (const Index vertex : pinned) {
      const auto ending = std::ranges::lower_bound(segments, vertex, {}, &FittedSegment::to);
      const size_t joint = vertex == 0 ? 0 : ending - segments.begin() + 1;
      result.pin_points.push_back(joint * internal::Parts::Chain(*simple).degree);
    }
    result.distances = MatchPlaces(us, segments, *simple);
    if (!internal::CarryDetails(path_, details_, given_tolerance_, *simple, stop, result))
      return std::nullopt;
    for (const double u : marks_u)
      result.mark_distances.push_back(result.distances.After(spline_.DistanceAt(u)));
    return result;
  }

 private:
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
      if (spline_.SegmentLength(i) == 0 && i + 1 < spline_.segment_count()) continue;
      // A chord over a share h of a segment misses by at most h^2 / 8 of its acceleration.
      const std::span<const T> velocity = internal::Parts::Chain(spline_).VelocityOf(i);
      double acceleration = 0;
      for (size_t k = 1; k < velocity.size(); ++k) {
        const double change = Length(Scaled(velocity[k] - velocity[k - 1]));
        acceleration = std::max(acceleration, (degree - 1) * change);
      }
      double edges = 1;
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

  // Makes each pin one of `us`, and returns their indices. The end of a loop is its start.
  [[nodiscard]] std::vector<Index> AddPins(std::vector<double>& us) const {
    const auto near = [&](const PathPin<T>& pin) {
      return std::ranges::lower_bound(us, spline_.NormalizeU(pin.u) - kSamePinU);
    };
    std::vector<double> added;
    for (const PathPin<T>& pin : pins_) {
      const double u = spline_.NormalizeU(pin.u);
      if (*near(pin) > u + kSamePinU) added.push_back(u);
    }
    us.insert(us.end(), added.begin(), added.end());
    if (!added.empty()) std::ranges::sort(us);
    us.erase(std::unique(us.begin(), us.end()), us.end());
    std::vector<Index> pinned;
    for (const PathPin<T>& pin : pins_) {
      const auto vertex = near(pin);
      pinned.push_back(spline_.closed() && vertex + 1 == us.end() ? 0 : vertex - us.begin());
    }
    return pinned;
  }

  // The first pin on a vertex that gives a direction has the say.
  [[nodiscard]] Outline::Pins Directions(std::span<const Index> pinned) const {
    Outline::Pins directions;
    for (size_t i = 0; i < pins_.size(); ++i) {
      std::optional<Vec4>& direction = directions[pinned[i]];
      const auto& [u, along] = pins_[i];
      if (direction || !along || *along == T{}) continue;
      const Vec4 line = Widen(*along);
      direction = Dot(line, Widen(spline_.Direction(u))) < 0 ? line * -1.0 : line;
    }
    return directions;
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

  // A vertex goes to the nearest place around the one that the fit paired it with, whatever other
  // part of the path is nearer.
  [[nodiscard]] DistanceMap MatchPlaces(std::span<const double> us,
                                        std::span<const FittedSegment> segments,
                                        const Spline<T>& simple) const {
    const auto distance_on = [](const Spline<T>& spline, double u) {
      return u < spline.segment_count() ? spline.DistanceAt(u) : spline.length();
    };
    const NearestIndex<T> nearest(simple);
    const double reach = std::ldexp(tolerance_, exponent_);
    DistanceMap map{.after = {0}};
    for (const double u : us) map.before.push_back(distance_on(spline_, u));
    double joint = 0;
    for (const FittedSegment& segment : segments) {
      const size_t first = map.after.size() - 1;
      for (size_t k = 1; k + 1 < segment.parameters.size(); ++k) {
        const double paired = distance_on(simple, joint + segment.parameters[k]);
        const double found =
            nearest.Find(spline_.At(us[first + k]), DistanceWindow{paired, reach}).distance;
        // One that is found across the seam of a loop is a lap away.
        map.after.push_back(std::abs(found - paired) <= 2 * reach ? found : paired);
      }
      map.after.push_back(distance_on(simple, ++joint));
      KeepOrder(first, map);
    }
    return map;
  }

  // Noise may run backwards. This makes the places from `first` on go forward, if only slowly, so
  // that none is lost. The first and the last stay.
  static void KeepOrder(size_t first, DistanceMap& map) {
    auto& [before, after] = map;
    const size_t last = after.size() - 1;
    const double run = before[last] - before[first];
    const double slowest = run > 0 ? (after[last] - after[first]) / run / 64 : 0;
    for (size_t i = first + 1; i < last; ++i) {
      const double latest = after[last] - slowest * (before[last] - before[i]);
      const double earliest = after[i - 1] + slowest * (before[i] - before[i - 1]);
      after[i] = std::max(after[i - 1], std::min(std::max(after[i], earliest), latest));
    }
  }

  const Path<T>& path_;
  const Spline<T>& spline_;
  const PathDetails& details_;
  const std::vector<PathPin<T>>& pins_;
  double given_tolerance_ = 0;
  // These two count in units of 2 to the power of `exponent_`. The slack is spent on flattening.
  double tolerance_ = 0;
  double slack_ = 0;
  int exponent_ = 0;
};

}  // namespace

double DistanceMap::After(double distance_before) const {
  return Corresponding(before, after, distance_before);
}

double DistanceMap::Before(double distance_after) const {
  return Corresponding(after, before, distance_after);
}

template <BuiltInPoint T>
Result<std::optional<SimplifiedPath<T>>> SimplifyPath(const Path<T>& path,
                                                      const PathDetails& details, double tolerance,
                                                      std::span<const double> marks_u,
                                                      const std::stop_token& stop,
                                                      const std::vector<PathPin<T>>& pins) {
  if (auto valid = internal::CheckReductionTolerance(tolerance); !valid) return Forward(valid);
  const Simplifier<T> simplifier(path, details, tolerance, pins);
  std::optional<SimplifiedPath<T>> result;
  if (kDimensions<T> != 1) result = simplifier.Simplify(FitShape::kSmooth, marks_u, stop);
  if (!result && (kDimensions<T> == 1 || internal::Parts::Chain(path.spline()).degree == 1)) {
    result = simplifier.Simplify(FitShape::kStraight, marks_u, stop);
  }
  if (stop.stop_requested()) return Stopped();
  return result;
}

template Result<std::optional<SimplifiedPath<double>>> SimplifyPath(
    const Path<double>&, const PathDetails&, double, std::span<const double>,
    const std::stop_token&, const std::vector<PathPin<double>>&);
template Result<std::optional<SimplifiedPath<Vec2>>> SimplifyPath(
    const Path<Vec2>&, const PathDetails&, double, std::span<const double>, const std::stop_token&,
    const std::vector<PathPin<Vec2>>&);
template Result<std::optional<SimplifiedPath<Vec3>>> SimplifyPath(
    const Path<Vec3>&, const PathDetails&, double, std::span<const double>, const std::stop_token&,
    const std::vector<PathPin<Vec3>>&);
template Result<std::optional<SimplifiedPath<Vec4>>> SimplifyPath(
    const Path<Vec4>&, const PathDetails&, double, std::span<const double>, const std::stop_token&,
    const std::vector<PathPin<Vec4>>&);

}  // namespace curvecast
