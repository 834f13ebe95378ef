#pragma once

// Bends the ends of a spline to meet other splines.

#include "curvecast/core/curves/internal/de_casteljau.h"
#include "curvecast/core/curves/internal/spline_segments.h"

namespace curvecast::internal {

template <typename T>
bool HasJoins(const SplineSpec<T>& spec) {
  return (spec.start_join || spec.end_join) && !spec.closed && spec.kind != SplineKind::kLinear;
}

// As FillChain, for Bézier segments of degree 1 or 2. As cubics, each end has a handle of its own.
template <typename T>
void FillChainAsCubics(const SplineSpec<T>& spec, const SplineLayout& layout,
                       SegmentChain<T>& chain, Stages& stages) {
  const size_t degree = layout.degree;
  chain.degree = 3;
  chain.points.reserve(3 * layout.segment_count + 1);
  chain.velocities.reserve(3 * layout.segment_count);
  for (const size_t i : stages.Loop(layout.segment_count, 150)) {
    const T* points = &spec.points[i * degree];
    const T first = (points[1] - points[0]) * static_cast<double>(degree);
    const T last = (points[degree] - points[degree - 1]) * static_cast<double>(degree);
    chain.points.insert(chain.points.end(),
                        {points[0], T(points[0] + first / 3.0), T(points[degree] - last / 3.0)});
    chain.velocities.insert(chain.velocities.end(), {first, Blend(first, last, 0.5), last});
  }
  if (stages.Once()) chain.points.push_back(spec.points.back());
}

// The chain's degree must be 3 or more. Only the handle beside the end moves, so the next joint
// stays as smooth as it was.
template <typename T>
void JoinEnd(const SplineSpec<T>& spec, const SplineJoin<T>& join, bool is_start,
             SegmentChain<T>& chain) {
  // Counts from this end.
  const auto nth = [&](auto& list, size_t i) -> decltype(auto) {
    return list[is_start ? i : list.size() - 1 - i];
  };
  const double inwards = is_start ? 1 : -1;
  const auto degree = static_cast<double>(chain.degree);
  T& end = nth(chain.points, 0);
  T velocity = nth(chain.velocities, 0);
  if (spec.kind == SplineKind::kBSpline) {
    nth(chain.velocities, 1) =
        nth(chain.velocities, 1) + (end - nth(spec.points, 0)) * (inwards * degree);
    end = nth(spec.points, 0);
    // The segment now spans two gaps between points.
    velocity = (nth(spec.points, 1) - end) * (2 * inwards);
  }
  if (join.along) {
    if (Magnitude(velocity) == 0) velocity = (nth(chain.points, chain.degree) - end) * inwards;
    const T along = *join.along * Magnitude(velocity);
    const bool is_against = Magnitude<T>(velocity + along) < Magnitude<T>(velocity - along);
    velocity = is_against ? T(along * -1.0) : along;
  }
  nth(chain.velocities, 1) = nth(chain.velocities, 1) + (nth(chain.velocities, 0) - velocity);
  nth(chain.velocities, 0) = velocity;
  nth(chain.points, 1) = end + velocity * (inwards / degree);
}

// FillChain, with the spec's joins.
template <typename T>
void FillJoinedChain(const SplineSpec<T>& spec, const SplineLayout& layout,
                     const SegmentChain<T>* before, SegmentChain<T>& chain, Stages& stages) {
  if (HasJoins(spec) && layout.degree < 3) {
    FillChainAsCubics(spec, layout, chain, stages);
  } else {
    FillChain(spec, layout, before, chain, stages);
  }
  if (!HasJoins(spec) || !stages.Once()) return;
  for (const bool is_start : {true, false}) {
    if (const auto& join = is_start ? spec.start_join : spec.end_join)
      JoinEnd(spec, *join, is_start, chain);
  }
}

}  // namespace curvecast::internal
