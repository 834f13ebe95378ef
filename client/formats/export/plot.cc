#include "curvecast/client/formats/export/plot.h"

#include <algorithm>

#include "curvecast/client/formats/export/plot_map.h"
#include "curvecast/client/formats/export/plot_parts.h"
#include "curvecast/client/formats/export/plot_sequence.h"
#include "curvecast/core/world/assets/clock_asset.h"
#include "curvecast/core/world/assets/conversions.h"

namespace curvecast::plot {
namespace {

// Keeps the lowest and the highest of each short run of a graph's points, so that a long recording
// makes a small file and still shows every spike.
std::vector<Vec2> Outline(const std::vector<Vec2>& points) {
  const double slice = (points.back()[0] - points.front()[0]) / kLineSamples;
  std::vector<Vec2> kept;
  for (auto first = points.begin(); first != points.end();) {
    const auto end = std::find_if(first + 1, points.end(), [&](const Vec2& point) {
      return point[0] - (*first)[0] >= slice;
    });
    const auto [lowest, highest] =
        std::minmax_element(first, end, [](const Vec2& a, const Vec2& b) { return a[1] < b[1]; });
    kept.push_back(*std::min(lowest, highest));
    if (lowest != highest) kept.push_back(*std::max(lowest, highest));
    first = end;
  }
  return kept;
}

// A quaternion and its negation are one rotation, so a change of sign must not look like a jump.
void KeepToOneSide(Numbers& quaternions) {
  for (int i = 4; i < quaternions.size(); i += 4) {
    double dot = 0;
    for (int part = i; part < i + 4; ++part) dot += quaternions[part] * quaternions[part - 4];
    for (int part = i; dot < 0 && part < i + 4; ++part) quaternions[part] = -quaternions[part];
  }
}

void DrawGraph(const v1::Asset& spec, const CompiledAsset& asset, Chart& chart) {
  const Extent extent = *asset.ExtentOn(v1::Axis::TIME_MS);
  std::vector<double> keys_ms;
  for (const v1::Key& key : spec.track().keys()) keys_ms.push_back(key.time_ms());
  std::vector<double> times_ms = Spread(extent, kLineSamples);
  times_ms.insert(times_ms.end(), keys_ms.begin(), keys_ms.end());
  std::sort(times_ms.begin(), times_ms.end());
  if (keys_ms.size() > kMostDots) keys_ms.clear();

  const int dimensions = asset.dimensions();
  Samples line;
  asset.Sample({v1::Axis::TIME_MS, {Samples::VALUE}, Wrap::kClamp}, times_ms, line);
  const bool is_rotation = spec.track().rotation();
  if (is_rotation) KeepToOneSide(*line.mutable_value());
  Chart::Layer markers{Shape::kRules, kInk, "markers"};
  for (const v1::Marker& marker :
       spec.has_track() ? spec.track().markers() : spec.frame_track().markers()) {
    markers.points.push_back({marker.time_ms(), 0});
    markers.labels.push_back(marker.name());
  }
  chart.layers.push_back(markers);
  for (int axis = 0; axis < dimensions; ++axis) {
    Chart::Layer curve{Shape::kLine, axis, dimensions > 1 ? kAxisNames.at(axis) : ""};
    Chart::Layer keys{Shape::kDots, axis, axis == dimensions - 1 ? "keys" : ""};
    for (int i = 0; i < static_cast<int>(times_ms.size()); ++i)
      curve.points.push_back({times_ms[i], line.value(i * dimensions + axis)});
    for (int i = 0; i < static_cast<int>(keys_ms.size()); ++i) {
      const auto on_curve = std::ranges::lower_bound(times_ms, keys_ms[i]) - times_ms.begin();
      keys.points.push_back(is_rotation ? curve.points[on_curve]
                                        : Vec2{keys_ms[i], spec.track().keys(i).value(axis)});
    }
    curve.points = Outline(curve.points);
    chart.layers.insert(chart.layers.end(), {curve, keys});
  }
  chart.x_name = "time (ms)";
  chart.y_name = spec.has_track() ? "value" : "frame";
  chart.subtitle = fmt::format(
      "{}, {:.9g} ms, {}", spec.has_track() ? "Track" : "Frame track", extent.to - extent.from,
      v1::Wrap::Mode_Name(spec.has_track() ? spec.track().wrap() : spec.frame_track().wrap()));
}

void DrawClock(const v1::ClockState& clock, Chart& chart) {
  constexpr double kMinuteMs = 60'000;
  chart.layers.push_back({Shape::kLine,
                          kBlue,
                          "",
                          {{0, clock.anchor_time_ms()},
                           {kMinuteMs, ReadClock(clock, clock.anchor_server_ms() + kMinuteMs)}}});
  chart.x_name = "server time since its last change (ms)";
  chart.y_name = "reading (ms)";
  chart.subtitle =
      fmt::format("Clock at rate {}{}", clock.rate(), clock.paused() ? ", paused" : "");
}

void DrawCameraRig(const v1::CameraRig& rig, Chart& chart) {
  const auto pair = [](const Numbers& numbers) {
    return numbers.empty() ? Vec2{} : Vec2{numbers[0], numbers[1]};
  };
  const auto box = [](const Vec2& low, const Vec2& high) {
    return std::vector<Vec2>{low, {high[0], low[1]}, high, {low[0], high[1]}, low};
  };
  const Vec2 view = pair(rig.view_size());
  const Vec2 corner = pair(rig.bounds().min());
  const Vec2 centre = corner + view / 2 - pair(rig.view_offset());
  if (rig.has_bounds())
    chart.layers.push_back({Shape::kBand, kGrey, "level", box(corner, pair(rig.bounds().max()))});
  chart.layers.push_back({Shape::kLine, kBlue, "view", box(corner, corner + view)});
  chart.layers.push_back(
      {Shape::kDashes, kGreen, "box",
       box(centre - pair(rig.box_size()) / 2, centre + pair(rig.box_size()) / 2)});
  Chart::Layer ends{Shape::kDots, kOrange, "triggers (rising / falling)"};
  for (const v1::CameraTrigger& trigger : rig.triggers()) {
    chart.layers.push_back({Shape::kLine, kOrange, "", {pair(trigger.from()), pair(trigger.to())}});
    ends.points.push_back(pair(trigger.to()));
    ends.labels.push_back(fmt::format(
        "{} / {}", trigger.has_increasing() ? v1::CameraRig::Mode_Name(trigger.increasing()) : "-",
        trigger.has_decreasing() ? v1::CameraRig::Mode_Name(trigger.decreasing()) : "-"));
  }
  chart.layers.push_back(ends);
  chart.to_scale = true;
  chart.x_name = "x";
  chart.y_name = "y";
  chart.subtitle = fmt::format("Camera rig, {:g} by {:g}, starts {}", view[0], view[1],
                               v1::CameraRig::Mode_Name(rig.mode()));
}

}  // namespace
}  // namespace curvecast::plot

namespace curvecast {

Result<Chart> Plot(const Snapshot& assets, std::string_view name, const PlotOptions& options) {
  const auto entry = assets.Get(name);
  if (!entry) return Forward(entry);
  const auto& compiled = (*entry)->Compiled();
  if (!compiled) return Forward(compiled);
  const v1::Asset& spec = (*entry)->spec();

  Chart chart{.title = spec.name(), .y_down = options.y_down};
  Result<> drawn;
  if (spec.has_spline() || spec.has_route() || spec.has_mover() || spec.has_dolly())
    drawn = plot::DrawMap(assets, **entry, options, chart);
  if (spec.has_track() || spec.has_frame_track()) plot::DrawGraph(spec, **compiled, chart);
  if (spec.has_sequence()) plot::DrawSequence(assets, **entry, options, chart);
  if (spec.has_clock()) plot::DrawClock((*entry)->state().clock(), chart);
  if (spec.has_camera_rig()) plot::DrawCameraRig(spec.camera_rig(), chart);
  if (!drawn) return Forward(drawn, AssetLabel(name));
  return chart;
}

}  // namespace curvecast
