#include "curvecast/client/formats/import/phaser.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "curvecast/client/formats/import/documents/json_fields.h"
#include "curvecast/client/formats/import/outline.h"
#include "curvecast/core/world/assets/name.h"

namespace curvecast {
namespace {

// Ends this many pixels apart touch. An ellipse's ends are computed, so they seldom match exactly.
constexpr double kTouching = 1e-3;

// Phaser keeps radians and writes degrees, so a whole turn may come back as 360.00000000000006.
constexpr double kDegreesRounding = 1e-9;

// The last of `runs` if it ends at `start`, or else a new one.
Outline& RunFrom(Vec2 start, std::vector<Outline>& runs) {
  if (runs.empty() || Length(runs.back().end() - start) > kTouching) runs.emplace_back(start);
  return runs.back();
}

// Phaser writes a flat list, and also reads a list of [x, y] or of {"x", "y"}.
Result<std::vector<Vec2>> ReadPoints(const JsonDocument& list) {
  if (!list.is_array()) return InvalidArgument("points: must be a list, got {}", list.type_name());
  std::vector<Vec2> points;
  for (size_t i = 0; i < list.size(); ++i) {
    const JsonDocument& item = list[i];
    const JsonDocument* x = &MemberOf(item, "x");
    const JsonDocument* y = &MemberOf(item, "y");
    if (item.is_array() && item.size() == 2) {
      x = &item[0];
      y = &item[1];
    } else if (NumberIn(item)) {
      if (++i == list.size()) return InvalidArgument("points[{}]: this x has no y", i - 1);
      x = &item;
      y = &list[i];
    }
    const std::optional<double> across = NumberIn(*x);
    const std::optional<double> down = NumberIn(*y);
    if (!across || !down) {
      return InvalidArgument("points[{}]: must be a number or a point, got {}", i,
                             list[i].type_name());
    }
    points.push_back({*across, *down});
  }
  return points;
}

Result<> AddBezier(const JsonDocument& curve, size_t count, std::vector<Outline>& runs) {
  const Result<std::vector<Vec2>> read = ReadPoints(MemberOf(curve, "points"));
  if (!read) return Forward(read);
  const std::vector<Vec2>& points = *read;
  if (points.size() != count) {
    return InvalidArgument("points: must be {} x, y pairs, got {}", count, points.size());
  }
  Outline& run = RunFrom(points[0], runs);
  if (count == 2) run.LineTo(points[1]);
  if (count == 3) run.QuadraticTo(points[1], points[2]);
  if (count == 4) run.CubicTo(points[1], points[2], points[3]);
  return {};
}

// Uniform Catmull-Rom, where each end stands in for its missing neighbour.
Result<> AddCatmullRom(const JsonDocument& curve, std::vector<Outline>& runs) {
  const Result<std::vector<Vec2>> read = ReadPoints(MemberOf(curve, "points"));
  if (!read) return Forward(read);
  const std::vector<Vec2>& points = *read;
  if (points.empty()) return InvalidArgument("points: must not be empty");
  const size_t last = points.size() - 1;
  const auto handle = [&](size_t i) {
    return (points[std::min(i + 1, last)] - points[i == 0 ? 0 : i - 1]) / 6;
  };
  Outline& run = RunFrom(points[0], runs);
  for (size_t i = 0; i < last; ++i) {
    run.CubicTo(points[i] + handle(i), points[i + 1] - handle(i + 1), points[i + 1]);
  }
  return {};
}

// Phaser's "clockwise" makes the angle fall, which looks anticlockwise where Y points down.
double SweepOf(double start_degrees, double end_degrees, bool clockwise) {
  const double difference = end_degrees - start_degrees;
  if (std::abs(difference) < kDegreesRounding) return 0;
  const double nearest = std::remainder(difference, 360);
  if (std::abs(nearest) < kDegreesRounding) return clockwise ? -360 : 360;
  const double rising = nearest < 0 ? nearest + 360 : nearest;
  return clockwise ? rising - 360 : rising;
}

Result<> AddEllipse(const JsonDocument& curve, std::vector<Outline>& runs) {
  Result<> status;
  const auto number = [&](std::string_view key, double otherwise) {
    const JsonDocument& value = MemberOf(curve, key);
    if (const std::optional<double> given = NumberIn(value)) return *given;
    if (!value.is_null()) {
      status = InvalidArgument("{}: must be a number, got {}", key, value.type_name());
    }
    return otherwise;
  };
  const double x_radius = number("xRadius", 0);
  const Affine ellipse = Affine::Shift({number("x", 0), number("y", 0)}) *
                         Affine::Turn(number("rotation", 0)) *
                         Affine::Scale({x_radius, number("yRadius", x_radius)});
  const JsonDocument& flag = MemberOf(curve, "clockwise");
  const bool clockwise = flag.is_boolean() ? flag.get<bool>() : number("clockwise", 0) != 0;
  const double start = number("startAngle", 0);
  const double sweep = SweepOf(start, number("endAngle", 360), clockwise);
  if (!status) return status;
  Outline& run = RunFrom(ellipse.OfPoint(UnitAtDegrees(start)), runs);
  if (sweep != 0) run.Arc(ellipse, start, sweep);
  return {};
}

// False for a type that Phaser does not read either.
Result<bool> AddCurve(const std::string& type, const JsonDocument& curve,
                      std::vector<Outline>& runs) {
  Result<> added;
  if (type == "LineCurve") {
    added = AddBezier(curve, 2, runs);
  } else if (type == "QuadraticBezierCurve" || type == "QuadraticBezier") {
    added = AddBezier(curve, 3, runs);
  } else if (type == "CubicBezierCurve") {
    added = AddBezier(curve, 4, runs);
  } else if (type == "SplineCurve") {
    added = AddCatmullRom(curve, runs);
  } else if (type == "EllipseCurve") {
    added = AddEllipse(curve, runs);
  } else if (type != "MoveTo") {  // Each curve has its own start, so a move adds nothing.
    return false;
  }
  if (!added) return Forward(added);
  return true;
}

Result<std::vector<Outline>> ReadRuns(const JsonDocument& curves, std::vector<std::string>& notes) {
  if (!curves.is_array()) {
    return InvalidArgument("curves: must be a list, got {}", curves.type_name());
  }
  std::vector<Outline> runs;
  for (size_t i = 0; i < curves.size(); ++i) {
    const JsonDocument& type = MemberOf(curves[i], "type");
    if (!type.is_string()) {
      return InvalidArgument("curves[{}].type: must be text, got {}", i, type.type_name());
    }
    const auto& name = type.get_ref<const std::string&>();
    const Result<bool> known = AddCurve(name, curves[i], runs);
    if (!known) return InvalidArgument("curves[{}].{}", i, known.error().message);
    if (!*known) {
      notes.push_back(fmt::format("curves[{}]: skipped the unknown type {}", i, Quoted(name)));
    }
  }
  return runs;
}

}  // namespace

Result<Imported> ReadPhaser(const JsonDocument& document, const FilePath& /*path*/,
                            const ImportOptions& options) {
  Imported imported;
  // A curve has a toJSON of its own.
  const JsonDocument curves =
      document.contains("curves") ? MemberOf(document, "curves") : JsonDocument::array({document});
  Result<std::vector<Outline>> runs = ReadRuns(curves, imported.notes);
  if (!runs) return Forward(runs);
  if (std::erase_if(*runs, [](const Outline& run) { return !run.Moves(); }) > 0) {
    imported.notes.emplace_back("skipped a curve that has no length");
  }
  if (runs->size() > 1) {
    imported.notes.push_back(
        fmt::format("not all curves touch, so the path makes {} splines", runs->size()));
  }
  for (Outline& run : *runs) {
    if (options.closed || Length(run.end() - run.start()) <= kTouching) run.Close(kTouching);
    v1::Asset& asset = imported.assets.emplace_back();
    // The first keeps the file's name however many follow, so a new gap renames nothing before it.
    if (imported.assets.size() > 1) asset.set_name(std::to_string(imported.assets.size()));
    const Result<> written = run.Write({}, *asset.mutable_spline());
    if (!written) return Forward(written, "the path");
  }
  const JsonDocument& auto_close = MemberOf(document, "autoClose");
  if (auto_close.is_boolean() && auto_close.get<bool>() && !runs->empty() &&
      !runs->back().closed()) {
    imported.notes.emplace_back(
        "autoClose only affects how Phaser draws the path, so it stays open; --closed joins its "
        "ends");
  }
  return imported;
}

}  // namespace curvecast
