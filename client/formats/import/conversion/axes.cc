#include "curvecast/client/formats/import/conversion/axes.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <set>

#include "curvecast/client/formats/import/conversion/axis_map.h"
#include "curvecast/client/formats/import/conversion/convert_motion.h"
#include "curvecast/client/formats/import/conversion/convert_sequences.h"
#include "curvecast/client/formats/import/conversion/convert_tracks.h"
#include "curvecast/client/formats/text/text.h"
#include "curvecast/core/world/assets/name.h"

namespace curvecast {
namespace {

using ChannelNames = std::set<std::string>;

Result<> ConvertSpline(const ImportOptions& options, v1::Spline& spline) {
  const double scale = options.scale;
  // A junction has no position of its own to tell by.
  int dimensions = 0;
  for (const v1::SplinePoint& point : spline.points()) {
    dimensions = std::max(dimensions, point.position_size());
  }
  if (dimensions > 3 && !options.axes.empty()) {
    return InvalidArgument("--axes is for up to 3 dimensions, got {}", dimensions);
  }
  const bool mirrors = Handedness(options.axes, dimensions == 1 || dimensions == 2) < 0;
  const bool swaps = SwapsSides(options.axes);
  for (v1::SplinePoint& point : *spline.mutable_points()) {
    MapAxes(options.axes, scale, *point.mutable_position());
    MapAxes(options.axes, scale, *point.mutable_tangent());
    if (point.on().has_distance()) point.mutable_on()->set_distance(point.on().distance() * scale);
    const bool had_left = point.has_width_left();
    const bool had_right = point.has_width_right();
    const double left = point.width_left() * scale;
    const double right = point.width_right() * scale;
    point.clear_width_left();
    point.clear_width_right();
    if (swaps ? had_right : had_left) point.set_width_left(swaps ? right : left);
    if (swaps ? had_left : had_right) point.set_width_right(swaps ? left : right);
    if (mirrors && point.has_roll()) point.set_roll(0 - point.roll());
  }
  ScaleMarkers(scale, *spline.mutable_markers());
  return {};
}

// Whether `axes` leave out a coordinate that changes along the spline, which shortens it.
bool Shortens(const AxisList& axes, const v1::Spline& spline) {
  for (int source = 0; source < 3 && !axes.empty(); ++source) {
    const auto keeps = [&](Axis axis) { return axis.sign != 0 && axis.source == source; };
    if (std::any_of(axes.begin(), axes.end(), keeps)) continue;
    std::set<double> values;
    for (const v1::SplinePoint& point : spline.points()) {
      if (source < point.position_size()) values.insert(point.position(source));
      if (values.size() > 1) return true;
    }
  }
  return false;
}

// A channel's unit is known only where a drive takes it for a speed limit.
void ScaleChannels(double scale, Imported& imported) {
  ChannelNames limits;
  for (const v1::Asset& asset : imported.assets) {
    if (const std::string& name = asset.mover().drive().limit(); !name.empty()) limits.insert(name);
  }
  ChannelNames scaled;
  ChannelNames others;
  for (v1::Asset& asset : imported.assets) {
    if (!asset.has_spline()) continue;
    for (v1::SplinePoint& point : *asset.mutable_spline()->mutable_points()) {
      for (auto& [name, value] : *point.mutable_channels()) {
        const bool is_limit = limits.contains(name);
        if (is_limit) value *= scale;
        (is_limit ? scaled : others).insert(name);
      }
    }
  }
  const auto note = [&](const ChannelNames& names, std::string_view what) {
    std::vector<std::string> quoted;
    for (const std::string& name : names) quoted.push_back(Quoted(name));
    if (!quoted.empty()) imported.notes.push_back(fmt::format("{}: {}", what, Join(quoted, ", ")));
  };
  note(others,
       "--axes and --scale leave these channels as they are, since their units are unknown");
  if (scale == 1) return;
  note(scaled, "--scale multiplies these channels, since a drive takes them for speed limits");
  std::erase_if(limits, [&](const std::string& name) { return scaled.contains(name); });
  note(limits, "--scale cannot reach these speed limits, whose splines are in other files");
}

// The label `y` says which way a flat asset's y points. In 3D, y is always up.
void ConvertYLabel(const AxisList& axes, v1::Asset& asset) {
  const auto label = asset.mutable_labels()->find("y");
  if (axes.empty() || label == asset.mutable_labels()->end()) return;
  std::string& way = label->second;
  if (way != "up" && way != "down") return;
  if (axes.size() == 3 && !asset.has_camera_rig()) {
    way = "up";
  } else if (axes.size() == 2 && axes[1].source == 1 && axes[1].sign < 0) {
    way = way == "up" ? "down" : "up";
  }
}

}  // namespace

Result<std::vector<Axis>> ParseAxes(const std::vector<std::string>& words) {
  if (words.size() == 1 && Lower(words[0]) == "z-up") return ParseAxes({"x", "z", "-y"});
  if (words.size() == 1 && Lower(words[0]) == "y-down") return ParseAxes({"x", "-y"});
  if (words.size() < 2 || words.size() > 3) {
    return InvalidArgument("must be z-up, y-down, or 2 or 3 axes as in x,0,-y");
  }
  AxisList axes;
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
  SequenceConverter sequences(options, imported);
  imported.quantities.resize(imported.assets.size());
  for (size_t i = 0; i < imported.assets.size(); ++i) {
    v1::Asset& asset = imported.assets[i];
    std::string_view note;
    if (asset.has_spline()) {
      if (Shortens(options.axes, asset.spline())) {
        note = "leave out one of its axes, so distances along it no longer mean the same places";
      }
      const Result<> converted = ConvertSpline(options, *asset.mutable_spline());
      if (!converted) return Forward(converted, AssetLabel(asset.name()));
    } else if (asset.has_track()) {
      note = ConvertTrack(options, imported.quantities[i], sequences.PropertyOf(asset),
                          *asset.mutable_track());
    } else if (asset.has_route()) {
      ScaleRoute(options.scale, *asset.mutable_route());
    } else if (asset.has_mover()) {
      ConvertMover(options, *asset.mutable_mover());
    } else if (asset.has_dolly()) {
      note = ConvertDolly(options, *asset.mutable_dolly());
    } else if (asset.has_camera_rig()) {
      note = ConvertCameraRig(options, *asset.mutable_camera_rig());
    }
    ConvertYLabel(options.axes, asset);
    if (note.empty()) continue;
    imported.notes.push_back(
        fmt::format("{}: --axes and --scale {}", AssetLabel(asset.name()), note));
  }
  ScaleChannels(options.scale, imported);
  return sequences.Convert();
}

}  // namespace curvecast
