#include "curvecast/core/motion/internal/framing.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include <span>

#include "curvecast/core/curves/internal/velocity_curve.h"
#include "curvecast/core/internal/meter.h"
#include "curvecast/core/internal/parts.h"
#include "curvecast/core/math/quaternion.h"
#include "curvecast/core/motion/internal/segment_motion.h"

namespace curvecast::internal {
namespace {

// The control points of a segment's derivative.
using Velocity = std::span<const Vec3>;

struct Frame {
  Vec3 direction;
  Vec3 up;
};

// The unit vector square to `direction` that is nearest to `up`. Adding zero turns -0 into 0.
Vec3 SquareTo(const Vec3& direction, const Vec3& up) {
  const Vec3 square = up - direction * Dot(up, direction);
  return square / Length(square) + Vec3{};
}

// A sideways part this small may be rounding, and so tells nothing of the heading.
bool IsVertical(const Vec3& v) { return std::abs(v[0]) + std::abs(v[2]) <= 1e-12 * std::abs(v[1]); }

bool IsVerticalThroughout(Velocity velocity) {
  return std::all_of(velocity.begin(), velocity.end(), IsVertical);
}

// The direction at `t` of the segment's shadow on the ground. +Z if that does not move.
Vec3 HeadingAt(Velocity velocity, double t) {
  Polygon<Vec3> shadow{};
  for (size_t i = 0; i < velocity.size(); ++i) {
    if (!IsVertical(velocity[i])) shadow[i] = {velocity[i][0], 0, velocity[i][2]};
  }
  return LimitDirection<Vec3>({shadow.data(), velocity.size()}, t).value_or(Vec3{0, 0, 1});
}

// The heading of the vertical stretch that `segment` is in.
Vec3 HeadingOfStretch(const Spline<Vec3>& spline, int segment) {
  const int count = spline.segment_count();
  for (int back = 1; back <= (spline.closed() ? count - 1 : segment); ++back) {
    const Velocity velocity = Parts::Chain(spline).VelocityOf((segment - back + count) % count);
    if (!IsVerticalThroughout(velocity)) return HeadingAt(velocity, 1);
  }
  int next = segment;
  while (next + 1 < count && IsVerticalThroughout(Parts::Chain(spline).VelocityOf(next))) ++next;
  return HeadingAt(Parts::Chain(spline).VelocityOf(next), 0);
}

// `frame` after the smallest rotation that makes it face `direction`. A reversal has no smallest
// one, and keeps `up`.
Frame Turned(const Frame& frame, const Vec3& direction) {
  constexpr double kReversed = 1e-12;
  const Vec3 halfway = frame.direction + direction;
  const double size = Dot(halfway, halfway);
  const double reflection = size > kReversed ? 2 * Dot(frame.up, halfway) / size : 0;
  return {direction, SquareTo(direction, frame.up - halfway * reflection)};
}

// The same within a piece, where a direction that points backwards can only have passed a cusp.
Frame TurnedWithinPiece(const Frame& frame, const Vec3& direction) {
  const bool reversed = Dot(frame.direction, direction) < 0;
  return Turned({reversed ? frame.direction * -1.0 : frame.direction, frame.up}, direction);
}

// The angle by which following the curve from `t0` to `t1` rolls a frame, compared with turning it
// at once. It is the area on the unit sphere between the directions passed and the great circle
// from `start`, the first of them, to the last. Five-point Gauss-Legendre quadrature.
double TwistBetween(Velocity velocity, double t0, double t1, const Vec3& start) {
  constexpr std::array kNodes = {0.046910077030668004, 0.23076534494715845, 0.5, 0.7692346550528415,
                                 0.953089922969332};
  constexpr std::array kWeights = {0.11846344252809454, 0.23931433524968324, 0.28444444444444444,
                                   0.23931433524968324, 0.11846344252809454};
  double area = 0;
  for (size_t i = 0; i < kNodes.size(); ++i) {
    const auto motion = MotionAt(velocity, t0 + (t1 - t0) * kNodes[i]);
    const double speed = Magnitude(motion.velocity);
    const double ahead = Dot(start, motion.velocity);
    if (speed == 0 || ahead <= 0) continue;
    const Vec3 swept = Cross(motion.velocity / speed, motion.acceleration);
    area += kWeights[i] * (t1 - t0) * Dot(start, swept) / (speed + ahead);
  }
  return area;
}

// `frame` at `t0` carried along the curve to `t1`, where the curve has `direction`.
Frame Carried(const Frame& frame, Velocity velocity, double t0, double t1, const Vec3& direction) {
  const double twist = TwistBetween(velocity, t0, t1, frame.direction);
  return TurnedWithinPiece({frame.direction, Rolled(frame.up, frame.direction, twist)}, direction);
}

// The direction of the first control point that is not zero, which is the curve's at that end.
template <typename Iterator>
std::optional<Vec3> FirstDirection(Iterator begin, Iterator end) {
  const Iterator moving = std::find_if(begin, end, [](const Vec3& v) { return v != Vec3{}; });
  if (moving == end) return std::nullopt;
  // Dividing twice makes up for a size so small that it has lost digits.
  const Vec3 direction = *moving / Magnitude(*moving);
  return direction / Length(direction);
}

// Whether every direction of the curve is within about 25 degrees of `axis`.
bool StaysNear(const Vec3& axis, Velocity velocity) {
  return std::all_of(velocity.begin(), velocity.end(),
                     [&](const Vec3& v) { return Dot(axis, v) >= 0.9 * Magnitude(v); });
}

}  // namespace

Vec3 Rolled(const Vec3& up, const Vec3& direction, double angle) {
  if (angle == 0) return up;
  const auto [sine, cosine] = SinCos(angle);
  return up * cosine + Cross(direction, up) * sine;
}

void UprightFraming::Build(const Spline<Vec3>& spline, Stages& stages) {
  for (const size_t index : stages.Loop(spline.segment_count(), 15)) {
    const auto segment = static_cast<int>(index);
    Spend(1);
    if (!IsVerticalThroughout(Parts::Chain(spline).VelocityOf(segment))) {
      in_stretch_ = false;
    } else if (!in_stretch_ && IsVertical(spline.Direction(segment))) {
      // The direction tells a vertical segment from one that merely stands still.
      stretches_.push_back({segment, HeadingOfStretch(spline, segment)});
      in_stretch_ = true;
    }
  }
}

Vec3 UprightFraming::HeadingWhereVertical(const Spline<Vec3>& spline, double u) const {
  const Place place = Parts::Arc(spline).PlaceAtU(u);
  const Velocity velocity = Parts::Chain(spline).VelocityOf(place.segment);
  const auto next = std::upper_bound(
      stretches_.begin(), stretches_.end(), place.segment,
      [](int segment, const Stretch& stretch) { return segment < stretch.first_segment; });
  if (next != stretches_.begin() && IsVerticalThroughout(velocity)) return (next - 1)->heading;
  return HeadingAt(velocity, place.t);
}

Vec3 UprightFraming::Up(const Spline<Vec3>& spline, double u, const Vec3& direction) const {
  if (IsVertical(direction)) {
    return SquareTo(direction, HeadingWhereVertical(spline, u) * -direction[1]);
  }
  // Unlike +Y less its part along the direction, this loses no digits on a steep slope.
  const double level = Length(Vec2{direction[0], direction[2]});
  const double lean = -direction[1] / level;
  return Vec3{direction[0] * lean, level, direction[2] * lean} + Vec3{};
}

// Carries a frame along a spline, and halves each segment until one step can cross each piece.
class MinimalTwistFraming::Builder {
 public:
  Builder(const Frame& first, Pile<Node>& nodes) : frame_(first), nodes_(nodes) {}

  [[nodiscard]] const Frame& frame() const { return frame_; }

  void AddSegment(Velocity velocity, const Vec3& first_direction) {
    frame_ = Turned(frame_, first_direction);
    velocity_ = velocity;
    if (velocity.size() == 1) return AddNode(0, false);
    for (size_t i = 0; i < velocity.size(); ++i) sizes_[i] = Magnitude(velocity[i]);
    AddPiece(0, 1);
  }

 private:
  // The error allowed in `up` for each piece.
  static constexpr double kTolerance = 1e-10;
  // A velocity this small beside the terms that it is summed from counts as a stop.
  static constexpr double kStopped = 1e-6;
  static constexpr double kNarrowest = 0x1p-40;

  void AddNode(double t, bool bends) { nodes_.Add({t, frame_.direction, frame_.up, bends}); }

  void AddPiece(double t0, double t1) {
    std::copy(velocity_.begin(), velocity_.end(), part_.begin());
    const std::span<Vec3> part(part_.data(), velocity_.size());
    KeepBefore(part, t1);
    KeepAfter(part, t0 / t1);

    const double middle = (t0 + t1) / 2;
    const double slow = kStopped * DeCasteljau<double>({sizes_.data(), part.size()}, middle);
    const auto is_slow = [&](const Vec3& v) { return Magnitude(v) <= slow; };
    if (t1 - t0 <= kNarrowest || std::all_of(part.begin(), part.end(), is_slow)) {
      return AddNode(t0, false);
    }
    if (TryOneStep(part, t0, t1)) return;
    AddPiece(t0, middle);
    AddPiece(middle, t1);
  }

  // Crosses the piece if one step agrees with two.
  bool TryOneStep(Velocity part, double t0, double t1) {
    const std::array halfway = {DeCasteljau(part, 0.5)};
    const auto first = FirstDirection(part.begin(), part.end());
    const auto between = FirstDirection(halfway.begin(), halfway.end());
    const auto last = FirstDirection(part.rbegin(), part.rend());
    if (!first || !between || !last || !StaysNear(*between, part)) return false;

    const double middle = (t0 + t1) / 2;
    const Frame start = TurnedWithinPiece(frame_, *first);
    const Frame in_one = Carried(start, velocity_, t0, t1, *last);
    const Frame in_two =
        Carried(Carried(start, velocity_, t0, middle, *between), velocity_, middle, t1, *last);
    if (Length(in_one.up - in_two.up) > kTolerance) return false;
    frame_ = start;
    AddNode(t0, true);
    frame_ = in_two;
    return true;
  }

  Frame frame_;
  Pile<Node>& nodes_;
  Velocity velocity_;
  // The lengths of the control points of `velocity_`.
  Polygon<double> sizes_{};
  // Working space for the control points of one piece.
  Polygon<Vec3> part_{};
};

MinimalTwistFraming::MinimalTwistFraming(const Spline<Vec3>& spline, const Vec3& first_up)
    : first_up_(first_up), last_direction_(spline.Direction(0)), last_up_(first_up) {
  first_nodes_.reserve(spline.segment_count() + 1);
  first_nodes_.push_back(0);
}

void MinimalTwistFraming::Build(const Spline<Vec3>& spline, Stages& stages) {
  Builder builder({last_direction_, last_up_}, added_);
  while (stages.While(std::ssize(first_nodes_) <= spline.segment_count())) {
    const int segment = static_cast<int>(first_nodes_.size()) - 1;
    builder.AddSegment(Parts::Chain(spline).VelocityOf(segment), spline.Direction(segment));
    const size_t added = added_.size() - first_nodes_.back();
    first_nodes_.push_back(added_.size());
    Hold(2 * added * sizeof(Node));
    Spend(10 * added);
    stages.Charge(1'000 * static_cast<int64_t>(added));
  }
  last_direction_ = builder.frame().direction;
  last_up_ = builder.frame().up;
  added_.MoveTo(nodes_, stages);

  if (!stages.Once() || !spline.closed() || spline.length() == 0) return;
  const Frame first = {spline.Direction(0), first_up_};
  const Vec3 arrived = Turned(builder.frame(), first.direction).up;
  seam_angle_ = Atan2(Dot(Cross(arrived, first.up), first.direction), Dot(arrived, first.up));
}

Vec3 MinimalTwistFraming::Up(const Spline<Vec3>& spline, double u, const Vec3& direction) const {
  const Place place = Parts::Arc(spline).PlaceAtU(u);
  const Node* const begin = nodes_.data() + first_nodes_[place.segment];
  const Node* const end = nodes_.data() + first_nodes_[place.segment + 1];
  const Node& node =
      *(std::upper_bound(begin, end, place.t, [](double t, const Node& n) { return t < n.t; }) - 1);

  const Frame start = {node.direction, node.up};
  const Velocity velocity = Parts::Chain(spline).VelocityOf(place.segment);
  const Frame frame = node.bends ? Carried(start, velocity, node.t, place.t, direction)
                                 : TurnedWithinPiece(start, direction);
  if (seam_angle_ == 0) return frame.up;
  return Rolled(frame.up, direction, seam_angle_ * (spline.DistanceAt(u) / spline.length()));
}

size_t MinimalTwistFraming::HeapBytes() const {
  return nodes_.capacity() * sizeof(Node) + first_nodes_.capacity() * sizeof(size_t);
}

}  // namespace curvecast::internal
