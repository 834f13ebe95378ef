#include "curvecast/core/motion/internal/corners.h"

#include <algorithm>
#include <cmath>
#include <memory>
#include <tuple>
#include <utility>

#include "curvecast/core/internal/meter.h"
#include "curvecast/core/internal/parts.h"
#include "curvecast/core/internal/small_code.h"
#include "curvecast/core/motion/internal/velocity_piece.h"
#include "curvecast/core/motion/path.h"

namespace curvecast::internal {
namespace {

// Unit vectors on the two sides of a smooth joint differ by less than this, through rounding.
constexpr double kLeastCornerJump = 1e-7;
// So far in `t` from a stop, the direction is clear of rounding, and has hardly begun to turn.
constexpr double kCuspClearance = 0x1p-22;
// Left vectors that far either side of a place differ by less than this if there is no jump.
constexpr double kLeastCuspJump = 1e-3;

template <BuiltInPoint T>
Vec3 CornerVector(const T& v) {
  if constexpr (kDimensions<T> == 2) {
    return {v[0], v[1], 0};
  } else {
    return v;
  }
}

// The joint from the end of one moving segment to the start of the next.
template <BuiltInPoint T>
CornerLegs LegsOfJoint(const Spline<T>& spline, int before, int after) {
  // A tangent that should be zero may be rounding instead, which points anywhere.
  const auto is_rounding = [&](const T& tangent, int segment) {
    const double size = Magnitude(tangent);
    return size > 0 && size < 1e-12 * spline.SegmentLength(segment);
  };
  CornerLegs legs = {std::nextafter(before + 1.0, 0.0), static_cast<double>(after)};
  Polygon<T> room;
  if (is_rounding(Parts::Velocity(spline, before, room).back(), before))
    legs.in_u -= kCuspClearance;
  if (is_rounding(Parts::Velocity(spline, after, room).front(), after))
    legs.out_u += kCuspClearance;
  return legs;
}

// Adds each `t` at which the velocity may pass through zero.
void AddVelocityZeros(const VelocityPiece& piece, std::vector<double>& zeros) {
  const Vec3 ahead = piece.Sum();
  if (piece.All([&](const Vec3& v) { return Dot(v, ahead) > 0; })) return;
  if (piece.All([](const Vec3& v) { return Dot(v, v) == 0; })) return;
  if (piece.t1() - piece.t0() <= kCuspClearance / 4) return zeros.push_back(piece.t0());
  const auto [first, second] = piece.Halves();
  AddVelocityZeros(first, zeros);
  AddVelocityZeros(second, zeros);
}

// Where the left vector may jump within a segment, in order: at a cusp, and at the vertical.
template <BuiltInPoint T>
std::vector<double> PossibleCusps(std::span<const T> velocity) {
  std::vector<double> zeros;
  if (velocity.size() == 1) return zeros;
  Polygon<Vec3> points{};
  const std::span used(points.data(), velocity.size());
  std::transform(velocity.begin(), velocity.end(), used.begin(), CornerVector<T>);
  AddVelocityZeros(VelocityPiece(used), zeros);
  if constexpr (kDimensions<T> == 3) {
    for (Vec3& point : used) point[1] = 0;
    AddVelocityZeros(VelocityPiece(used), zeros);
    internal::Sort(zeros.begin(), zeros.end());
  }
  return zeros;
}

// Nothing if the left vector moves by no more than `least_jump`.
template <BuiltInPoint T>
std::optional<Corner> CornerBetween(const Path<T>& path, const CornerLegs& legs,
                                    double least_jump) {
  const Vec3 from = CornerVector(path.Left(legs.in_u));
  const Vec3 to = CornerVector(path.Left(legs.out_u));
  const Vec3 jump = to - from;
  if (Length(jump) <= least_jump) return std::nullopt;

  const Vec3 normal = Cross(from, to);
  const bool reverses = Length(from + to) < 1e-5;
  Vec3 axis = normal;
  if (reverses) {
    // Any axis square to the jump turns the one into the other.
    axis = Cross(from, CornerVector(path.spline().Direction(legs.in_u)));
    axis = axis - jump * (Dot(axis, jump) / Dot(jump, jump));
  }
  axis = axis / Length(axis);
  const double angle = Atan2(Dot(normal, axis), Dot(from, to));
  return Corner{legs, path.spline().DistanceAt(legs.out_u), axis,
                angle < 0 ? angle + 2 * kPi : angle, reverses};
}

template <BuiltInPoint T>
void AddCorners(const Path<T>& path, int first, int end, Pile<Corner>& corners) {
  const Spline<T>& spline = path.spline();
  const auto last_moving_before = [&](int segment) {
    --segment;
    while (segment >= 0 && spline.SegmentLength(segment) == 0) --segment;
    return segment;
  };
  int before = last_moving_before(first);
  if (before < 0 && spline.closed()) before = last_moving_before(spline.segment_count());
  for (int segment = first; segment < end; ++segment) {
    Spend(10);
    if (spline.SegmentLength(segment) == 0) continue;
    if (before >= 0) {
      const CornerLegs legs = LegsOfJoint(spline, before, segment);
      if (const auto joint = CornerBetween(path, legs, kLeastCornerJump)) corners.Add(*joint);
    }
    before = segment;

    // One zero may be found several times, and one at an end belongs to the joint.
    double clear_from = 2 * kCuspClearance;
    Polygon<T> room;
    for (const double t : PossibleCusps(Parts::Velocity(spline, segment, room))) {
      if (t <= clear_from || t >= 1 - 2 * kCuspClearance) continue;
      clear_from = t + 2 * kCuspClearance;
      const CornerLegs legs = {segment + (t - kCuspClearance), segment + (t + kCuspClearance)};
      if (const auto cusp = CornerBetween(path, legs, kLeastCuspJump)) corners.Add(*cusp);
    }
  }
}

}  // namespace

template <BuiltInPoint T>
std::optional<CornerLegs> CornerNear(const Path<T>& path, double distance, double tolerance) {
  const Spline<T>& spline = path.spline();
  const double earlier = spline.NormalizeDistance(distance - tolerance);
  const double later = spline.NormalizeDistance(distance + tolerance);
  if (std::min(earlier, later) <= 0 || std::max(earlier, later) >= spline.length())
    return std::nullopt;
  const Place before = Parts::PlaceAtDistance(spline, earlier);
  const Place after = Parts::PlaceAtDistance(spline, later);
  if (before.segment == after.segment && earlier <= later) {
    const bool is_cusp = Dot(spline.Direction(before.u()), spline.Direction(after.u())) < 0;
    return is_cusp ? std::optional(CornerLegs{before.u(), after.u()}) : std::nullopt;
  }
  const CornerLegs legs = LegsOfJoint(spline, before.segment, after.segment);
  const double jump = std::max(Length(spline.Direction(legs.out_u) - spline.Direction(legs.in_u)),
                               Length(path.Left(legs.out_u) - path.Left(legs.in_u)));
  return jump > kLeastCornerJump ? std::optional(legs) : std::nullopt;
}

template <BuiltInPoint T>
std::span<const Corner> CornerCache::Of(const Path<T>& path) {
  Search search;
  Stages all;
  Find(path, search, all);
  return *corners_.load();
}

template <BuiltInPoint T>
void CornerCache::Find(const Path<T>& path, Search& search, Stages& stages) {
  const std::vector<Corner>* known = corners_.load();
  const auto [first, end] = stages.Loop(known ? 0 : path.spline().segment_count(), 1'000);
  if (first < end) AddCorners(path, static_cast<int>(first), static_cast<int>(end), search.found);
  search.found.MoveTo(search.gathered, stages);
  if (!stages.Once() || known) return;
  // Threads that race find the same corners, and the first one's are kept.
  auto found = std::make_unique<const std::vector<Corner>>(std::move(search.gathered));
  if (corners_.compare_exchange_strong(known, found.get())) std::ignore = found.release();
}

template std::optional<CornerLegs> CornerNear(const Path<double>&, double, double);
template std::optional<CornerLegs> CornerNear(const Path<Vec2>&, double, double);
template std::optional<CornerLegs> CornerNear(const Path<Vec3>&, double, double);
template std::optional<CornerLegs> CornerNear(const Path<Vec4>&, double, double);
template std::span<const Corner> CornerCache::Of(const Path<Vec2>&);
template std::span<const Corner> CornerCache::Of(const Path<Vec3>&);
template void CornerCache::Find(const Path<Vec2>&, Search&, Stages&);
template void CornerCache::Find(const Path<Vec3>&, Search&, Stages&);

}  // namespace curvecast::internal
