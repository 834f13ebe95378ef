#pragma once

// Checks a spline's spec and turns it into Bézier segments.

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <span>
#include <vector>

#include "curvecast/core/curves/hermite_segment.h"
#include "curvecast/core/curves/internal/spline_layout.h"
#include "curvecast/core/internal/small_code.h"
#include "curvecast/core/internal/stages.h"

namespace curvecast::internal {

// Segments of one degree, end to end.
template <typename T>
struct SegmentChain {
  size_t degree = 0;
  // `degree` for each segment, and then the end.
  std::vector<T> points;
  // `degree` for each segment: the control points of its derivative. They come straight from the
  // spec, because far from the origin `points` has lost digits that lengths need.
  std::vector<T> velocities;
  // The `alpha` and `tangent_scale` of a Catmull-Rom. For another kind, not numbers.
  std::array<double, 2> catmull_rom = {NAN, NAN};

  [[nodiscard]] std::span<const T> PointsOf(size_t segment) const {
    return {&points[segment * degree], degree + 1};
  }
  [[nodiscard]] std::span<const T> VelocityOf(size_t segment) const {
    return {&velocities[segment * degree], degree};
  }

  // A segment of `other` whose velocity has the very bits of `segment`'s, or -1. It looks as far
  // from the start, and as far from the end.
  [[nodiscard]] int TwinIn(const SegmentChain& other, size_t segment) const {
    if constexpr (BuiltInPoint<T>) {
      const size_t first = segment * degree;
      for (const size_t there : {first, first + other.velocities.size() - velocities.size()}) {
        if (other.degree == degree && there < other.velocities.size() &&
            std::memcmp(&velocities[first], &other.velocities[there], degree * sizeof(T)) == 0) {
          return static_cast<int>(there == first ? segment : there / degree);
        }
      }
    }
    return -1;
  }
};

template <typename T>
Result<> CheckFinite(const std::vector<T>& values, const char* field, Stages& stages) {
  constexpr int kNumbers = BuiltInPoint<T> ? kDimensions<T> : 1;
  for (const size_t i : stages.Loop(values.size(), 5)) {
    // All that can be seen of a user's type is its length.
    for (int axis = 0; axis < kNumbers; ++axis) {
      double number = 0;
      if constexpr (BuiltInPoint<T>) {
        number = Component(values[i], axis);
      } else {
        number = Length(values[i]);
      }
      if (!std::isfinite(number)) {
        return InvalidArgument("points[{}].{}: must be finite, got {}", i, field, number);
      }
    }
  }
  return {};
}

template <typename T>
Result<> CheckNumbers(const SplineSpec<T>& spec, Stages& stages) {
  if (auto finite = CheckFinite(spec.points, "position", stages); !finite) return finite;
  if (stages.paused()) return {};
  if (!(spec.alpha >= 0 && spec.alpha <= 1)) {
    return InvalidArgument("alpha: must be from 0 to 1, got {}", spec.alpha);
  }
  if (!std::isfinite(spec.tangent_scale)) {
    return InvalidArgument("tangent_scale: must be finite, got {}", spec.tangent_scale);
  }
  if (spec.kind != SplineKind::kHermite) return {};
  if (spec.tangents.size() != spec.points.size()) {
    const bool too_few = spec.tangents.size() < spec.points.size();
    return InvalidArgument(
        "points[{}].tangent: a HERMITE spline needs one for each of its {} points, got {}",
        too_few ? spec.tangents.size() : spec.points.size(), spec.points.size(),
        spec.tangents.size());
  }
  return CheckFinite(spec.tangents, "tangent", stages);
}

// Segment `i` of a Catmull-Rom, Hermite or B-spline.
template <typename T>
HermiteSegment<T> HermiteFormOf(const SplineSpec<T>& spec, size_t i) {
  const size_t count = spec.points.size();
  const auto point = [&](size_t index) -> const T& { return spec.points[index % count]; };
  if (spec.kind == SplineKind::kHermite) {
    return {point(i), spec.tangents[i], point(i + 1), spec.tangents[(i + 1) % count]};
  }
  if (spec.kind == SplineKind::kBSpline) {
    return HermiteSegment<T>::BSpline(point(i), point(i + 1), point(i + 2), point(i + 3));
  }
  const T end_step = point(spec.ends == SplineEnds::kMirror ? i + 1 : i) - point(i);
  const T before = spec.closed || i > 0 ? T(point(i) - point(i + count - 1)) : end_step;
  const T after = spec.closed || i + 2 < count ? T(point(i + 2) - point(i + 1)) : end_step;
  return HermiteSegment<T>::CatmullRomBySteps(before, point(i), point(i + 1), after, spec.alpha,
                                              spec.tangent_scale);
}

// Adds the inner segments of a Catmull-Rom from the start of `segments` on, for as long as
// `before` has one with the same four points. It looks where TwinIn does. Returns how many it
// added.
template <BuiltInPoint T>
size_t KeepCatmullRoms(const SplineSpec<T>& spec, IndexRange segments, size_t segment_count,
                       const SegmentChain<T>& before, SegmentChain<T>& chain) {
  const size_t first = segments.from;
  const size_t count_before = before.velocities.size() / 3;
  for (const size_t there : {first, first + count_before - segment_count}) {
    if (first == 0 || there == 0 || there >= count_before) continue;
    const size_t most = std::min(
        {segments.to - first + 3, spec.points.size() - first + 1, count_before - there + 2});
    size_t same = 0;  // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): the bits count.
    while (same < most && std::memcmp(&spec.points[first - 1 + same],
                                      &before.points[3 * (there - 1 + same)], sizeof(T)) == 0) {
      ++same;
    }
    if (same < 4) continue;
    const auto append = [&](const std::vector<T>& from, std::vector<T>& to) {
      to.insert(to.end(), from.data() + 3 * there, from.data() + 3 * (there + same - 3));
    };
    append(before.points, chain.points);
    append(before.velocities, chain.velocities);
    return same - 3;
  }
  return 0;
}

// `before` may be any chain, or null.
template <typename T>
void FillChain(const SplineSpec<T>& spec, const SplineLayout& layout,
               [[maybe_unused]] const SegmentChain<T>* before, SegmentChain<T>& chain,
               Stages& stages) {
  chain.degree = layout.degree;
  const size_t segment_count = layout.segment_count;
  const size_t leg_count = segment_count * chain.degree;
  chain.points.reserve(leg_count + 1);
  chain.velocities.reserve(leg_count);
  const auto point = [&](size_t i) -> const T& { return spec.points[i % spec.points.size()]; };

  const bool is_bezier_already = layout.stride == layout.degree;
  if (is_bezier_already) {
    for (const size_t i : stages.Loop(leg_count, 50)) {
      chain.points.push_back(point(i));
      chain.velocities.push_back((point(i + 1) - point(i)) * static_cast<double>(layout.degree));
    }
    if (stages.Once()) chain.points.push_back(point(leg_count));
    return;
  }

  if (spec.kind == SplineKind::kCatmullRom) chain.catmull_rom = {spec.alpha, spec.tangent_scale};
  const IndexRange segments = stages.Loop(segment_count, 250);
  for (size_t i = segments.from; i < segments.to; ++i) {
    if constexpr (BuiltInPoint<T> && !kSmallCode) {
      // Scales of 0 and -0 are equal, but give tangents of other signs.
      if (before != nullptr && before->catmull_rom == chain.catmull_rom && spec.tangent_scale != 0)
        i += KeepCatmullRoms(spec, {i, segments.to}, segment_count, *before, chain);
      if (i == segments.to) break;
    }
    const HermiteSegment<T> segment = HermiteFormOf(spec, i);
    const CubicBezier<T> cubic = segment.ToCubic();
    chain.points.insert(chain.points.end(), {cubic.p0, cubic.p1, cubic.p2});
    if (i + 1 == segment_count) chain.points.push_back(cubic.p3);

    // A B-spline's ends are rounded, but the step between its inner points is what is wanted.
    const T middle = spec.kind == SplineKind::kBSpline
                         ? T(point(i + 2) - point(i + 1))
                         : T((segment.end - segment.start) * 3.0 -
                             (segment.start_tangent + segment.end_tangent));
    chain.velocities.insert(chain.velocities.end(),
                            {segment.start_tangent, middle, segment.end_tangent});
  }
}

// Fails if a position, a derivative or the length could overflow.
template <typename T>
Result<> CheckRange(const SegmentChain<T>& chain, const SplineLayout& layout, Stages& stages) {
  // This leaves room to add up the lengths of kMaxSplinePoints segments.
  constexpr double kLargest = 1e300;
  for (const size_t i : stages.Loop(chain.velocities.size(), 10)) {
    if constexpr (BuiltInPoint<T> && !kSmallCode) {
      // This spares nearly every spline the roots.
      const double squares =
          Dot(chain.velocities[i], chain.velocities[i]) + Dot(chain.points[i], chain.points[i]);
      if (squares <= kLargest) continue;
    }
    const double speed = Magnitude(chain.velocities[i]);
    const double reach = Magnitude(chain.points[i]) + speed;
    if (speed <= kLargest && std::isfinite(reach + kLargest)) continue;
    return InvalidArgument(
        "points[{}]: the segment that begins here is too large: its position or length overflows",
        i / chain.degree * layout.stride);
  }
  return {};
}

}  // namespace curvecast::internal
