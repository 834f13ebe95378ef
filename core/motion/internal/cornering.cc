#include "curvecast/core/motion/internal/cornering.h"

#include <algorithm>
#include <cmath>

#include "curvecast/core/internal/parts.h"

// Each corner turns the left vector by a rotation. Near corners, those behind the mover are undone,
// and then all are applied in order, each by the share of it that is due. That is continuous
// however the turns overlap, and keeps the vector's length.

namespace curvecast::internal {
namespace {

// As a share of the length, which is itself no more exact.
constexpr double kCornerTolerance = 1e-9;
// How far before and after its corner a turn is spread, in side offsets. With less, a mover on the
// inner side of a sharp corner would have to back up.
constexpr double kTurnReachInOffsets = 2;
// A turn is spread over at most this many other corners each way, which bounds a sample's work.
constexpr int kMostCornersInTurn = 32;
// Dividing by less could make a velocity overflow.
constexpr double kShortestSwingDistance = 1e-100;

// The change of the left vector per unit of distance, on the leg from `first_u` to `last_u`.
template <BuiltInPoint T>
T SwingOnLeg(const Path<T>& path, double u, double first_u, double last_u) {
  // A central difference, kept inside the segment and the leg because the left vector jumps at a
  // corner. The step balances its truncation against rounding, at about 1e-10 each.
  constexpr double kStep = 1e-5;
  const Spline<T>& spline = path.spline();
  const double segment = std::min(std::floor(u), spline.segment_count() - 1.0);
  const double before = std::max({u - kStep, segment, first_u});
  const double after = std::min({u + kStep, std::nextafter(segment + 1, 0.0), last_u});
  const double travelled = Length(spline.Tangent((before + after) / 2)) * (after - before);
  if (travelled <= kShortestSwingDistance) return T{};
  return (path.Left(after) - path.Left(before)) / travelled;
}

// How much of a corner's turn is due, from 0 to 1, and the change of that per unit of distance.
struct TurnShare {
  double share;
  double rate;
};

// A left vector and its change per unit of distance, in space.
struct SwingingLeft {
  Vec3 left;
  Vec3 swing;

  // Rodrigues' formula, and its derivative.
  void Turn(const Vec3& axis, double angle, double angle_rate) {
    const SineAndCosine turn = SinCos(angle);
    const auto turned = [&](const Vec3& v) {
      return v * turn.cosine + Cross(axis, v) * turn.sine +
             axis * (Dot(axis, v) * (1 - turn.cosine));
    };
    left = turned(left);
    swing = turned(swing) + Cross(axis, left) * angle_rate;
  }
};

// The corners around a mover, numbered from the first of its lap. On a closed path the numbers run
// on both ways, into other laps.
struct CornersAround {
  std::span<const Corner> corners;
  bool closed;
  double lap_length;
  // Distances count from the start of the mover's lap.
  double distance;
  // Unset if it has no ends.
  std::optional<Box<double>> range;
  double tolerance;
  double reach;
  // The first corner ahead.
  int next;

  [[nodiscard]] int count() const { return static_cast<int>(corners.size()); }
  [[nodiscard]] bool Has(int i) const { return closed || (i >= 0 && i < count()); }
  [[nodiscard]] int LapOf(int i) const { return (i < 0 ? i + 1 - count() : i) / count(); }
  [[nodiscard]] const Corner& At(int i) const { return corners[i - LapOf(i) * count()]; }
  [[nodiscard]] double DistanceOf(int i) const { return At(i).distance + LapOf(i) * lap_length; }

  [[nodiscard]] bool IsInReach(int i) const {
    return Has(i) && i >= next - kMostCornersInTurn && i < next + kMostCornersInTurn &&
           std::abs(DistanceOf(i) - distance) < reach;
  }

  // The distances over which the turn of corner `i` is spread.
  [[nodiscard]] Box<double> ExtentOf(int i) const {
    const double corner = DistanceOf(i);
    Box<double> extent = {corner - reach, corner + reach};
    const auto keep_after = [&](double limit) { extent.min = std::max(extent.min, limit); };
    const auto keep_before = [&](double limit) { extent.max = std::min(extent.max, limit); };
    if (Has(i - kMostCornersInTurn)) keep_after(DistanceOf(i - kMostCornersInTurn));
    if (Has(i + kMostCornersInTurn)) keep_before(DistanceOf(i + kMostCornersInTurn));
    if (!range) return extent;
    // A corner on or beyond an end is taken only in an overshoot.
    if (corner <= range->min + tolerance) {
      keep_before(range->min);
    } else if (corner >= range->max - tolerance) {
      keep_after(range->max);
    } else {
      keep_after(range->min);
      keep_before(range->max);
    }
    return extent;
  }

  [[nodiscard]] TurnShare ShareOf(int i) const {
    const auto [from, to] = ExtentOf(i);
    if (to - from <= kShortestSwingDistance) return {i < next ? 1.0 : 0.0, 0};
    const double t = std::clamp((distance - from) / (to - from), 0.0, 1.0);
    return {t * t * (3 - 2 * t), 6 * t * (1 - t) / (to - from)};
  }

  // The corners from the first to the last whose turn is under way, as the first and one past the
  // last. `next` is from the one to the other.
  [[nodiscard]] std::pair<int, int> Turning() const {
    int first = next;
    int end = next;
    while (IsInReach(first - 1)) --first;
    while (IsInReach(end)) ++end;
    while (first < next && ShareOf(first).share == 1) ++first;
    while (end > next && ShareOf(end - 1).share == 0) --end;
    return {first, end};
  }
};

// The stretch between two corners.
struct LegBetweenCorners {
  double first_u = 0;
  double last_u = HUGE_VAL;
  // The corner that ends it.
  int next = 0;
};

// The leg that holds `u`, or else one that touches the corner that does.
LegBetweenCorners LegHolding(std::span<const Corner> corners, double u) {
  if (corners.empty()) return {};
  const bool has_seam = corners[0].legs.in_u > corners[0].legs.out_u;
  const auto next = std::partition_point(corners.begin() + (has_seam ? 1 : 0), corners.end(),
                                         [&](const Corner& c) { return c.legs.out_u <= u; });
  LegBetweenCorners leg = {.next = static_cast<int>(next - corners.begin())};
  if (next != corners.begin()) leg.first_u = (next - 1)->legs.out_u;
  if (has_seam) leg.last_u = corners[0].legs.in_u;
  if (next != corners.end()) leg.last_u = next->legs.in_u;
  return leg;
}

}  // namespace

template <BuiltInPoint T>
Cornering<T>::Cornering(const Path<T>& path, const UsedStretch& stretch, double side_offset)
    : side_offset_(side_offset), tolerance_(kCornerTolerance * path.spline().length()) {
  if (!stretch.circles) range_ = stretch.range;
  AddEnds(path, stretch.range);
  if (stretch.travelled) AddEnds(path, *stretch.travelled);
  if constexpr (kDimensions<T> == 2 || kDimensions<T> == 3) {
    if (side_offset != 0) corners_ = Parts::Corners(path).Of(path);
  }
}

template <BuiltInPoint T>
void Cornering<T>::AddEnds(const Path<T>& path, const Box<double>& ends) {
  // An empty range has no inside.
  if (ends.max - ends.min <= 2 * tolerance_) return;
  const Spline<T>& spline = path.spline();
  const int count = spline.segment_count();
  const double last_u = count;
  for (const bool is_least : {true, false}) {
    const double distance = is_least ? ends.min : ends.max;
    // The spline's own ends face inwards already, unless it stands still there.
    const bool is_own_end = distance == (is_least ? 0 : spline.length());
    if (is_own_end && spline.SegmentLength(is_least ? 0 : count - 1) > 0) continue;
    const std::optional<CornerLegs> legs = CornerNear(path, distance, tolerance_);
    if (!legs) continue;
    double u = is_least ? legs->out_u : legs->in_u;
    // Unlike other joints, the very end belongs to the incoming leg.
    if (u == std::nextafter(last_u, 0.0)) u = last_u;
    ends_.push_back({distance, is_least, u, spline.DistanceAt(u)});
  }
}

template <BuiltInPoint T>
typename Cornering<T>::Side Cornering<T>::SideAt(const Path<T>& path, const Whereabouts& here,
                                                 [[maybe_unused]] const T& left) const {
  if constexpr (kDimensions<T> == 2 || kDimensions<T> == 3) {
    const LegBetweenCorners leg = LegHolding(corners_, here.u);
    const double u = std::min(std::max(here.u, leg.first_u), leg.last_u);
    // A joint belongs to the outgoing side, whichever side `left` was found on.
    Side side = {u == here.u && u != static_cast<int>(u) ? left : path.Left(u)};
    const std::optional<T> swing = Parts::LevelSwing(path, u, side.left);
    side.swing = swing ? *swing : SwingOnLeg(path, u, leg.first_u, leg.last_u);
    if (corners_.empty()) return side;

    const double length = path.spline().length();
    const double lap_start =
        std::round((here.unwrapped_distance - here.distance) / length) * length;
    std::optional<Box<double>> range;
    if (range_) range = {range_->min - lap_start, range_->max - lap_start};
    const CornersAround around = {.corners = corners_,
                                  .closed = path.spline().closed(),
                                  .lap_length = length,
                                  .distance = here.unwrapped_distance - lap_start,
                                  .range = range,
                                  .tolerance = tolerance_,
                                  .reach = kTurnReachInOffsets * std::abs(side_offset_),
                                  .next = leg.next};
    const auto [first, end] = around.Turning();
    if (first == end) return side;

    SwingingLeft turned{};
    for (int axis = 0; axis < kDimensions<T>; ++axis) {
      turned.left[axis] = side.left[axis];
      turned.swing[axis] = side.swing[axis];
    }
    for (int i = around.next - 1; i >= first; --i) {
      turned.Turn(around.At(i).axis, -around.At(i).angle, 0);
    }
    for (int i = first; i < end; ++i) {
      const Corner& corner = around.At(i);
      // On either side, it goes round the tip of a reversal.
      const double angle = corner.angle - (corner.reverses && side_offset_ < 0 ? 2 * kPi : 0);
      const auto [share, rate] = around.ShareOf(i);
      turned.Turn(corner.axis, angle * share, angle * rate);
    }
    for (int axis = 0; axis < kDimensions<T>; ++axis) {
      side.left[axis] = turned.left[axis];
      side.swing[axis] = turned.swing[axis];
    }
    return side;
  }
  return {};
}

template class Cornering<double>;
template class Cornering<Vec2>;
template class Cornering<Vec3>;
template class Cornering<Vec4>;

}  // namespace curvecast::internal
