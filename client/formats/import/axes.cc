#include "curvecast/client/formats/import/axes.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "curvecast/client/formats/text.h"
#include "curvecast/core/world/assets/name.h"

namespace curvecast {
namespace {

using Numbers = google::protobuf::RepeatedField<double>;
using Axes = std::vector<Axis>;

// `axes` with the file's unused axes in its free places, which makes a map of all of space.
Axes Completed(Axes axes) {
  axes.resize(3, Axis{.sign = 0});
  for (int source = 0; source < 3; ++source) {
    const auto uses = [&](Axis axis) { return axis.sign != 0 && axis.source == source; };
    if (std::any_of(axes.begin(), axes.end(), uses)) continue;
    *std::find_if(axes.begin(), axes.end(), [](Axis axis) { return axis.sign == 0; }) = {source, 1};
  }
  return axes;
}

// The determinant, -1 for a mirroring. Flat data has no z whose sign could count.
int Handedness(const Axes& axes, bool is_flat) {
  if (axes.empty()) return 1;
  const Axes all = Completed(axes);
  int sign = (all[0].source + 1) % 3 == all[1].source ? 1 : -1;
  for (const Axis axis : all) sign *= is_flat && axis.source == 2 ? 1 : axis.sign;
  return sign;
}

// A coordinate that `numbers` lacks is `missing`. Empty `numbers` stay empty.
void Map(const Axes& axes, double scale, Numbers& numbers, double missing = 0) {
  if (!axes.empty() && !numbers.empty()) {
    Numbers mapped;
    for (const Axis axis : axes) {
      mapped.Add(axis.sign * (axis.source < numbers.size() ? numbers[axis.source] : missing));
    }
    numbers.Swap(&mapped);
  }
  // Adding zero turns -0 into 0.
  for (double& number : numbers) number = number * scale + 0.0;
}

Result<> ConvertSpline(const ImportOptions& options, v1::Spline& spline) {
  const double scale = options.scale;
  for (v1::SplinePoint& point : *spline.mutable_points()) {
    if (point.position_size() > 3 && !options.axes.empty()) {
      return InvalidArgument("--axes is for up to 3 dimensions, got {}", point.position_size());
    }
    const bool mirrors = Handedness(options.axes, point.position_size() < 3) < 0;
    Map(options.axes, scale, *point.mutable_position());
    Map(options.axes, scale, *point.mutable_tangent());
    const auto left = point.has_width_left() ? std::optional(point.width_left()) : std::nullopt;
    const auto right = point.has_width_right() ? std::optional(point.width_right()) : std::nullopt;
    point.clear_width_left();
    point.clear_width_right();
    if (const auto width = mirrors ? right : left) point.set_width_left(*width * scale);
    if (const auto width = mirrors ? left : right) point.set_width_right(*width * scale);
    if (mirrors && point.has_roll()) point.set_roll(0 - point.roll());
  }
  for (v1::PathMarker& marker : *spline.mutable_markers()) {
    if (marker.has_distance()) marker.set_distance(marker.distance() * scale);
  }
  return {};
}

void MapKeys(const Axes& axes, double scale, v1::Track& track, double missing_value = 0) {
  for (v1::Key& key : *track.mutable_keys()) {
    Map(axes, scale, *key.mutable_value(), missing_value);
    Map(axes, scale, *key.mutable_in_slope());
    Map(axes, scale, *key.mutable_out_slope());
  }
}

// An axis of rotation turns as a position does, but a mirror also reverses the sense of rotation.
void ConvertRotations(const Axes& axes, v1::Track& track) {
  if (axes.empty()) return;
  Axes map = Completed(axes);
  for (Axis& axis : map) axis.sign *= Handedness(axes, false);
  map.push_back({3, 1});
  MapKeys(map, 1, track);
}

// Factors along the axes change places, but have no sign and no unit.
void ConvertFactors(const Axes& axes, v1::Track& track) {
  if (axes.empty()) return;
  Axes map = Completed(axes);
  map.resize(axes.size());
  for (Axis& axis : map) axis.sign = 1;
  MapKeys(map, 1, track, 1);
}

// Returns what the user should know about it, if anything.
std::string_view ConvertTrack(const ImportOptions& options, Quantity quantity, v1::Track& track) {
  const int size = track.keys().empty() ? 0 : track.keys(0).value_size();
  if (track.rotation() && size == 4) {
    ConvertRotations(options.axes, track);
  } else if (quantity == Quantity::kScale) {
    ConvertFactors(options.axes, track);
  } else if (quantity != Quantity::kOther && (size == 2 || size == 3)) {
    MapKeys(options.axes, options.scale, track);
    if (quantity == Quantity::kUnknown) return "take its values for a position";
  } else {
    return "leave it as it is, since its values are not a position";
  }
  return {};
}

}  // namespace

Result<std::vector<Axis>> ParseAxes(const std::vector<std::string>& words) {
  if (words.size() == 1 && Lower(words[0]) == "z-up") return ParseAxes({"x", "z", "-y"});
  if (words.size() == 1 && Lower(words[0]) == "y-down") return ParseAxes({"x", "-y"});
  if (words.size() < 2 || words.size() > 3) {
    return InvalidArgument("must be z-up, y-down, or 2 or 3 axes as in x,0,-y");
  }
  Axes axes;
  std::array<bool, 3> used = {};
  for (const std::string& word : words) {
    const std::string lower = Lower(Trim(word));
    if (lower == "0") {
      axes.push_back({.sign = 0});
      continue;
    }
    const std::string name = lower.substr(lower.starts_with('-') || lower.starts_with('+') ? 1 : 0);
    if (name != "x" && name != "y" && name != "z") {
      return InvalidArgument("each must be x, y, z, -x, -y, -z or 0, got {}", Quoted(word));
    }
    const int source = name[0] - 'x';
    if (std::exchange(used[source], true)) return InvalidArgument("{} is given twice", name);
    axes.push_back({source, lower.starts_with('-') ? -1 : 1});
  }
  return axes;
}

Result<> ConvertAxes(const ImportOptions& options, Imported& imported) {
  if (!std::isfinite(options.scale) || options.scale <= 0) {
    return InvalidArgument("--scale: must be finite and positive, got {}", options.scale);
  }
  if (options.axes.empty() && options.scale == 1) return {};
  imported.quantities.resize(imported.assets.size());
  for (size_t i = 0; i < imported.assets.size(); ++i) {
    v1::Asset& asset = imported.assets[i];
    std::string_view note;
    if (asset.has_spline()) {
      const Result<> converted = ConvertSpline(options, *asset.mutable_spline());
      if (!converted) return Forward(converted, AssetLabel(asset.name()));
    } else if (asset.has_track()) {
      note = ConvertTrack(options, imported.quantities[i], *asset.mutable_track());
    } else if (asset.has_mover() || asset.has_camera_rig()) {
      note = "leave its speeds and distances as they are";
    }
    if (note.empty()) continue;
    imported.notes.push_back(
        fmt::format("{}: --axes and --scale {}", AssetLabel(asset.name()), note));
  }
  return {};
}

}  // namespace curvecast
