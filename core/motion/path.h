#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "curvecast/core/curves/spline.h"
#include "curvecast/core/math/quaternion.h"
#include "curvecast/core/motion/internal/corners.h"
#include "curvecast/core/motion/internal/framing.h"
#include "curvecast/core/motion/internal/inversions.h"
#include "curvecast/core/motion/internal/profile.h"

namespace curvecast {

// How `up` is chosen along a 3D path.
enum class Framing {
  // Level, as kNeverInverted, until the path goes over the top: within about 10 degrees of
  // vertical, and out with its heading reversed. It then carries on upside down. For roads and
  // loops.
  kUpright,
  // Starts upright and turns as little as it can, so it never flips.
  kMinimalTwist,
  // As near to +Y as the direction allows, so it flips where the path passes the vertical.
  kNeverInverted,
};

// Named numbers along a path, such as grip or a speed limit.
struct ChannelSpec {
  std::string name;
  // As the lists of PathDetails. Each is within 1e300 of 0.
  std::vector<std::optional<double>> values;
  // Hold each value until the next, instead of moving smoothly to it.
  bool stepped = false;
};

// What a path has beyond its curve. Entry i of a list belongs to control point i. A list may be
// shorter than the points, or empty: the points past its end give nothing.
struct PathDetails {
  Framing framing = Framing::kUpright;
  // Radians by which `up` is turned about the direction, by the right-hand rule.
  std::vector<std::optional<double>> roll;
  // The distances to the edges.
  std::vector<std::optional<double>> width_left;
  std::vector<std::optional<double>> width_right;
  // Each has another name, and gives at least one value.
  std::vector<ChannelSpec> channels;
};

template <BuiltInPoint T>
class Path;

// A stretch of a path, in a route. The fields mean what those of the message Leg do.
template <BuiltInPoint T>
struct PathLeg {
  std::shared_ptr<const Path<T>> path;
  double from_distance = 0;
  std::optional<double> to_distance;
  bool reverse = false;
};

// A channel of a path.
struct ChannelInfo {
  std::string name;
  // The least and the greatest value that a point gives.
  Box<double> values;
};

// Curvature is capped at this, which a `float` still holds.
inline constexpr double kMaxCurvature = 1e38;

// A spline with a frame and two edges. Immutable: share it freely between threads. No query
// allocates, and every answer is finite.
//
// `u` clamps or wraps as on the spline. At a corner an answer is that of the outgoing side, and at
// the end that of the incoming one.
template <BuiltInPoint T>
class Path {
 public:
  // Fails, naming the field, where Spline::Create does, for a list longer than the points, a width
  // that is negative or not finite, or a roll beyond 1e9 radians.
  [[nodiscard]] static Result<Path> Create(const SplineSpec<T>& spec,
                                           const PathDetails& details = {});

  // A route: the legs end to end, each with its exact shape, frame, widths and channels. It shares
  // their tables, so its cost follows the number of legs alone. Its point i is where leg i begins,
  // and an open one has another at its end. Fails, naming `legs[i]`, for a bad range, or for a leg
  // that does not begin where the one before it ends, to a millionth of the longer one's path.
  [[nodiscard, gnu::cold]] static Result<Path> Join(std::span<const PathLeg<T>> legs,
                                                    bool closed = false);

  [[nodiscard]] const Spline<T>& spline() const { return spline_; }
  [[nodiscard]] size_t point_count() const { return point_count_; }
  // Whether any point gives one.
  [[nodiscard]] bool has_roll() const { return has_roll_; }
  [[nodiscard]] bool has_widths() const { return has_widths_; }
  // The memory that the path holds, its spline's included. Left out is the list of corners that
  // the first mover with a side offset adds, at 64 bytes a corner.
  [[nodiscard]] size_t HeapBytes() const;

  // The `u` of control point i < point_count(); for a handle or a B-spline's point, the place that
  // it weighs on most. From 0 to the number of segments, and below that on a closed spline.
  [[nodiscard]] double UOfPoint(size_t i) const;

  // The unit vector to the left: (-dy, dx) in 2D, and up x direction in 3D. Zero in 1D and 4D.
  [[nodiscard]] T Left(double u) const;
  // A unit vector square to the direction, by the framing and the roll. A 2D path lies in the XY
  // plane, with +Z up. +Y in 1D and 4D.
  [[nodiscard]] Vec3 Up(double u) const;
  // Turns +Z to the direction and +Y to Up; its w is not negative. No rotation in 1D and 4D.
  [[nodiscard]] Quaternion Orientation(double u) const;

  // 1 over the radius of the bend. In 2D it is signed, and positive in a bend to the left. Corners
  // do not count, and it is 0 at a cusp or any other stop: where the speed by `u` is below a
  // millionth of the segment's mean.
  [[nodiscard]] double Curvature(double u) const;

  // These are Profiles through the points that give a value, and 0 if none does. Roll turns only
  // a 3D path's frame.
  [[nodiscard]] double Roll(double u) const;
  [[nodiscard]] double WidthLeft(double u) const { return Width(u, /*left=*/true); }
  [[nodiscard]] double WidthRight(double u) const { return Width(u, /*left=*/false); }

  // In order of name.
  [[nodiscard]] std::span<const ChannelInfo> channels() const { return channels_; }
  // The index in channels() of the one with this name, if there is one.
  [[nodiscard]] std::optional<size_t> FindChannel(std::string_view name) const;
  // The value of channels()[channel], by its Profile. Nothing on a route's leg that lacks it.
  [[nodiscard]] std::optional<double> Channel(size_t channel, double u) const;

 private:
  friend struct internal::Parts;

  // A place on a route, as the path under it has it.
  struct Under {
    const Path& path;
    double u;
    bool reverse;
  };

  Path();
  [[nodiscard]] Under UnderRoute(double u) const;
  [[nodiscard]] double Width(double u, bool left) const;
  [[nodiscard]] double CurvatureAt(internal::Place place) const;
  // `before` may be any path. What it has in common with this one is not worked out again.
  [[nodiscard]] Result<> Build(const SplineSpec<T>& spec, const PathDetails& details,
                               internal::Stages& stages, const Path* before = nullptr);
  void BuildProfile(const std::vector<std::optional<double>>& values,
                    internal::Profile::Quantity quantity, internal::Profile& profile,
                    internal::Stages& stages) const;

  [[nodiscard]] double ValueAt(const internal::Profile& profile, double u) const;
  [[nodiscard]] Vec3 UpFacing(const T& direction, double u) const;
  // Up, given the direction that was found on the way to `u`, which may have rounded since.
  [[nodiscard]] Vec3 UpAt(double u, const T& direction) const;
  // The change of `left`, which is Left(u), per unit of distance, where the frame simply stays
  // level.
  [[nodiscard]] std::optional<T> LevelSwing(double u, const T& left) const;

  Spline<T> spline_;
  SplineKind kind_{};
  size_t point_count_ = 0;
  // The steps from point to point that a Bézier segment spans.
  int points_per_segment_ = 1;
  bool has_roll_ = false;
  bool has_widths_ = false;
  std::vector<ChannelInfo> channels_;
  // A route has the path under each stretch, and none of the profiles and frames below.
  std::vector<std::shared_ptr<const Path>> stretches_;
  std::vector<internal::Profile> channel_profiles_;
  internal::Profile roll_;
  internal::Profile width_left_;
  internal::Profile width_right_;
  // In 3D only. Minimal twist starts from the upright frame.
  internal::UprightFraming upright_;
  internal::Inversions inversions_;
  std::optional<internal::MinimalTwistFraming> minimal_twist_;
  // Copies of the path share it.
  std::shared_ptr<internal::CornerCache> corners_ = std::make_shared<internal::CornerCache>();
};

extern template class Path<double>;
extern template class Path<Vec2>;
extern template class Path<Vec3>;
extern template class Path<Vec4>;

}  // namespace curvecast
