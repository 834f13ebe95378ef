#include "curvecast/client/formats/export/cubic_chain.h"

#include <algorithm>

#include "curvecast/core/motion/internal/reading.h"
#include "curvecast/core/world/assets/spline_asset.h"

namespace curvecast {
namespace {

template <typename T>
CubicBezier<Vec3> InSpace(const CubicBezier<T>& curve) {
  const auto lift = [](const T& point) { return Narrow<Vec3>(Widen(point)); };
  return {lift(curve.p0), lift(curve.p1), lift(curve.p2), lift(curve.p3)};
}

// Halves `segment` until the cubic with the same ends and end tangents is close to it.
template <typename T>
void AddFitted(const BezierCurve<T>& segment, double from_u, double to_u, CubicChain& chain) {
  const T start = segment.At(0);
  const T end = segment.At(1);
  const CubicBezier<T> cubic{start, start + segment.Tangent(0) / 3, end - segment.Tangent(1) / 3,
                             end};
  const int probes = 4 * segment.degree();
  double error = 0;
  for (int i = 1; i < probes; ++i) {
    const double t = static_cast<double>(i) / probes;
    error = std::max(error, Length(cubic.At(t) - segment.At(t)));
  }
  // Half, since the error is seen only at the probes.
  if (error <= *chain.tolerance / 2)
    return chain.links.push_back({InSpace(cubic), false, from_u, to_u});
  const auto [first, second] = segment.Split(0.5);
  AddFitted(first, from_u, (from_u + to_u) / 2, chain);
  AddFitted(second, (from_u + to_u) / 2, to_u, chain);
}

template <typename T>
Result<CubicChain> ChainAlong(const Spline<T>& spline, std::optional<double> tolerance) {
  const auto [low, high] = spline.Bounds();
  const double finest = 1e-12 * std::max({Length(low), Length(high), spline.length()});
  if (tolerance && !(*tolerance >= finest && *tolerance > 0))
    return InvalidArgument("tolerance: must be above {:.3g}, got {}", finest, *tolerance);
  CubicChain chain{.dimensions = kDimensions<T>, .closed = spline.closed()};
  for (int i = 0; i < spline.segment_count(); ++i) {
    const BezierCurve<T> segment = spline.Segment(i);
    if (segment.degree() > 3) {
      chain.tolerance =
          tolerance.value_or(std::max(kUsualShapeTolerance * spline.length(), finest));
      AddFitted(segment, i, i + 1, chain);
    } else {
      chain.links.push_back({InSpace(segment.ToCubic()), segment.degree() == 1, i + 0.0, i + 1.0});
    }
  }
  // A route's legs may miss each other by a millionth, and a B-spline's segments by rounding.
  for (size_t i = 0; i < chain.links.size(); ++i) {
    CubicBezier<Vec3>& curve = chain.links[i].curve;
    if (chain.closed || i + 1 < chain.links.size()) {
      const Vec3 joint = chain.links[(i + 1) % chain.links.size()].curve.p0;
      if (curve.p3 != joint) curve.p2 = joint + (curve.p2 - curve.p3);
      curve.p3 = joint;
    }
    if (chain.links[i].is_line) curve = {curve.p0, curve.p0, curve.p3, curve.p3};
  }
  return chain;
}

}  // namespace

double CubicChain::Link::UAt(double t) const {
  return std::lerp(from_u, to_u, is_line ? t * t * (3 - 2 * t) : t);
}

Result<CubicChain> CubicChainOf(const PathAsset& path, std::optional<double> tolerance) {
  if (path.dimensions() == 2)
    return ChainAlong(static_cast<const SplineAsset<Vec2>&>(path).spline(), tolerance);
  if (path.dimensions() == 3)
    return ChainAlong(static_cast<const SplineAsset<Vec3>&>(path).spline(), tolerance);
  return InvalidArgument("a curve has 2 or 3 dimensions, and this has {}; use CSV or JSON",
                         path.dimensions());
}

}  // namespace curvecast
