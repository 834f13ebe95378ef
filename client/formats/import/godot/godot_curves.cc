#include "curvecast/client/formats/import/godot/godot_curves.h"

#include <algorithm>
#include <cmath>

#include "curvecast/core/math/elementary.h"
#include "curvecast/core/math/quaternion.h"

namespace curvecast {
namespace {

constexpr double kMostTiltPieces = 200'000;

// Handles are offsets from the position.
struct GodotPoint {
  Vec3 in{};
  Vec3 out{};
  Vec3 position{};
  double tilt = 0;
};
using GodotPoints = std::vector<GodotPoint>;

Result<GodotPoints> PointsOfCurve(const JsonDocument& curve, int dimensions) {
  const JsonDocument& data = MemberOf(curve, "_data");
  if (data.is_null()) return GodotPoints();
  const Result<std::vector<double>> numbers = GodotNumbers(MemberOf(data, "points"));
  if (!numbers) return Forward(numbers, "points");
  const size_t stride = 3 * static_cast<size_t>(dimensions);
  if (numbers->size() % stride != 0) {
    return InvalidArgument("points: must have {} numbers for each, got {}", stride,
                           numbers->size());
  }
  GodotPoints points(numbers->size() / stride);
  auto number = numbers->begin();
  for (GodotPoint& point : points) {
    for (Vec3* vector : {&point.in, &point.out, &point.position}) {
      for (int axis = 0; axis < dimensions; ++axis) (*vector)[axis] = *number++;
    }
  }
  if (dimensions == 2 || !data.contains("tilts")) return points;
  const Result<std::vector<double>> tilts = GodotNumbers(MemberOf(data, "tilts"));
  if (!tilts) return Forward(tilts, "tilts");
  if (tilts->size() != points.size()) {
    return InvalidArgument("tilts: must have {} numbers, got {}", points.size(), tilts->size());
  }
  for (size_t i = 0; i < points.size(); ++i) points[i].tilt = (*tilts)[i];
  return points;
}

// Godot's frame starts from the curve's own +Y, and a spline's from the world's. Returns the roll
// from the second to the first.
double RollOfPlacement(const GodotPoints& points, const Placement& placement) {
  const Vec3 chord = points[1].position - points[0].position;
  Vec3 way = points[0].out;
  for (const Vec3& next : {chord + points[1].in, chord}) {
    if (Length(way) == 0) way = next;
  }
  const Vec3 own_up = Cross(way, Cross({0, 1, 0}, way));
  const Vec3 direction = placement.OfVector(way);
  const Vec3 left = Cross({0, 1, 0}, direction);
  if (!(Length(left) > 0) || !(Length(own_up) > 0)) return 0;
  const Vec3 upright = Cross(direction, left) / Length(direction);
  const Vec3 up = placement.OfVector(own_up);
  const double roll = Atan2(-Dot(up, left), Dot(up, upright));
  // A basis is saved with six digits.
  return std::abs(roll) < 1e-5 ? 0 : roll;
}

// Roll never overshoots between two points, so steps of the tolerance keep it that near the tilt.
double TiltPieces(const GodotPoint& from, const GodotPoint& to) {
  return std::max(1.0, std::ceil(std::abs(to.tilt - from.tilt) / kTiltTolerance));
}

// The same curve with more points, where its tilt changes.
GodotPoints SplitForTilt(const GodotPoints& points) {
  GodotPoints split = {points[0]};
  for (size_t i = 1; i < points.size(); ++i) {
    GodotPoint end = points[i];
    for (int left = static_cast<int>(TiltPieces(points[i - 1], end)); left > 1; --left) {
      GodotPoint& start = split.back();
      const double t = 1.0 / left;
      const auto mix = [&](const Vec3& a, const Vec3& b) { return a + (b - a) * t; };
      const Vec3 middle = mix(start.position + start.out, end.position + end.in);
      start.out = start.out * t;
      end.in = end.in * (1 - t);
      const Vec3 before = mix(start.position + start.out, middle);
      const Vec3 after = mix(middle, end.position + end.in);
      const Vec3 position = mix(before, after);
      split.push_back(
          {before - position, after - position, position, std::lerp(start.tilt, end.tilt, t)});
    }
    split.push_back(end);
  }
  return split;
}

// A loop's last point repeats its first.
Result<> WriteGodotPoints(const GodotPoints& points, int dimensions, const Placement& placement,
                          v1::Spline& spline) {
  const bool is_straight = std::all_of(points.begin(), points.end(), [](const GodotPoint& point) {
    return point.in == Vec3{} && point.out == Vec3{};
  });
  const bool rolls =
      std::any_of(points.begin(), points.end(), [](const GodotPoint& p) { return p.tilt != 0; });
  spline.set_kind(is_straight ? v1::Spline::LINEAR : v1::Spline::CUBIC);
  bool is_finite = true;
  const auto add = [&](const Vec3& local) {
    const Vec3 position = placement.OfPoint(local);
    is_finite = is_finite && std::isfinite(Length(position));
    v1::SplinePoint* const point = spline.add_points();
    for (int axis = 0; axis < dimensions; ++axis) point->add_position(position[axis] + 0.0);
    return point;
  };
  for (size_t i = 0; i < points.size(); ++i) {
    const GodotPoint& point = points[i];
    const bool is_last = i + 1 == points.size();
    if (i > 0 && !is_straight) add(point.position + point.in);
    if (is_last && spline.closed()) break;
    v1::SplinePoint* const added = add(point.position);
    if (rolls) added->set_roll(point.tilt + 0.0);
    if (!is_last && !is_straight) add(point.position + point.out);
  }
  if (!is_finite) return InvalidArgument("its coordinates overflow");
  return {};
}

}  // namespace

Result<v1::Spline> ReadGodotCurve(const JsonDocument& curve, int dimensions,
                                  const Placement& placement, std::vector<std::string>& notes) {
  Result<GodotPoints> read = PointsOfCurve(curve, dimensions);
  if (!read) return Forward(read);
  GodotPoints& points = *read;
  v1::Spline spline;
  if (points.size() < 2) return spline;
  if (MemberOf(curve, "closed") == true) points.push_back(points[0]);
  if (points.size() > 2 && points.back().position == points[0].position) {
    const double twist = std::remainder(points.back().tilt - points[0].tilt, 2 * kPi);
    spline.set_closed(std::abs(twist) <= kTiltTolerance / 2);
    if (!spline.closed())
      notes.emplace_back("stays open, since its ends meet with different tilts");
  }
  if (dimensions == 3) {
    spline.set_framing(v1::Spline::MINIMAL_TWIST);
    const double roll = RollOfPlacement(points, placement);
    const bool mirrors = Dot(Cross(placement.axes[0], placement.axes[1]), placement.axes[2]) < 0;
    for (GodotPoint& point : points) point.tilt = roll + (mirrors ? -point.tilt : point.tilt);
    double added = 0;
    for (size_t i = 1; i < points.size(); ++i) added += TiltPieces(points[i - 1], points[i]) - 1;
    if (!(added <= kMostTiltPieces)) return InvalidArgument("tilts: make too many turns");
    if (added > 0) {
      points = SplitForTilt(points);
      notes.push_back(fmt::format(
          "gained points, which keep its roll within {} radians of the tilt", kTiltTolerance));
    }
  }
  if (auto written = WriteGodotPoints(points, dimensions, placement, spline); !written) {
    return Forward(written);
  }
  return spline;
}

}  // namespace curvecast
