#include "curvecast/client/formats/export/plot.h"

#include <algorithm>

#include "curvecast/core/bake/ribbon.h"
#include "curvecast/core/math/even_step.h"
#include "curvecast/core/world/assets/clock_asset.h"
#include "curvecast/core/world/assets/conversions.h"
#include "curvecast/core/world/assets/spline_asset.h"

namespace curvecast {
namespace {

using Shape = Chart::Shape;
using v1::Samples;

enum Colour { kBlue, kOrange, kGreen, kPurple, kInk, kGrey };
constexpr std::array<const char*, 4> kAxisNames = {"x", "y", "z", "w"};

// Enough for a smooth line at the size of the picture.
constexpr int kLineSamples = 4000;
// More than this many points or keys would only blot it.
constexpr int kMostDots = 2000;

Samples SampleAt(const CompiledAsset& asset, const std::vector<double>& at,
                 v1::Axis::Kind axis = v1::Axis::NATURAL) {
  Samples samples;
  samples.set_count(at.size());
  samples.set_dimensions(asset.dimensions());
  asset.Sample({axis == v1::Axis::NATURAL ? asset.natural_axis() : axis, asset.columns()}, at,
               samples);
  return samples;
}

std::vector<double> Spread(const Extent& extent, int count) {
  std::vector<double> at(count);
  for (int i = 0; i < count; ++i) at[i] = EvenStep(extent.from, extent.to, count, i);
  return at;
}

v1::MeasureResponse MeasureOf(const CompiledAsset& asset) {
  v1::MeasureResponse measured;
  asset.Measure({}, measured);
  return measured;
}

// Shows two axes of a path. A path of one dimension is shown against its distance instead.
struct Projection {
  std::array<int, 2> axes;

  [[nodiscard]] Vec2 Of(const Numbers& column, int dimensions, int i) const {
    return {column[i * dimensions + axes[0]], column[i * dimensions + axes[1]]};
  }

  [[nodiscard]] std::vector<Vec2> Positions(const Samples& samples) const {
    std::vector<Vec2> points(samples.count());
    for (int i = 0; i < static_cast<int>(points.size()); ++i) {
      points[i] = samples.dimensions() == 1 ? Vec2{samples.distance(i), samples.value(i)}
                                            : Of(samples.value(), samples.dimensions(), i);
    }
    return points;
  }
};

Result<Projection> Project(const CompiledAsset& path, const PlotOptions& options, Chart& chart) {
  const int dimensions = path.dimensions();
  std::array<int, 4> order = {0, 1, 2, 3};
  const v1::Bounds box = MeasureOf(path).bounds();
  std::stable_sort(order.begin(), order.begin() + dimensions,
                   [&](int a, int b) { return box.max(a) - box.min(a) > box.max(b) - box.min(b); });
  const auto axes =
      options.axes.value_or(std::array{std::min(order[0], order[1]), std::max(order[0], order[1])});
  if (options.axes && std::max(axes[0], axes[1]) >= dimensions) {
    return InvalidArgument("a {}D path has no {} axis", dimensions,
                           kAxisNames.at(std::max(axes[0], axes[1])));
  }
  chart.to_scale = dimensions > 1;
  chart.x_name = dimensions > 1 ? kAxisNames.at(axes[0]) : "distance";
  chart.y_name = dimensions > 1 ? kAxisNames.at(axes[1]) : "value";
  // Seen from above, +Z points down the page. Otherwise the path would be mirrored.
  chart.y_down = options.y_down || axes == std::array{0, 2};
  return Projection{axes};
}

// A tick at each multiple of a round step, of which every fifth has its number.
Chart::Layer Ticks(const CompiledAsset& asset, const Projection& projection, const char* unit) {
  const Extent extent = *asset.ExtentOn(asset.natural_axis());
  const double span = extent.to - extent.from;
  const double step = RoundStep(span, 60);
  Chart::Layer ticks{Shape::kTicks, kInk, fmt::format("every {:g}{}", step, unit)};
  std::vector<double> at;
  for (int i = 0; i * step <= span; ++i) {
    at.push_back(extent.from + i * step);
    ticks.labels.push_back(i % 5 == 0 ? fmt::format("{:.10g}", at.back()) : "");
  }
  const Samples samples = SampleAt(asset, at);
  const std::vector<Vec2> points = projection.Positions(samples);
  for (int i = 0; i < static_cast<int>(points.size()); ++i) {
    const Vec2 way = asset.dimensions() > 1
                         ? projection.Of(samples.direction(), asset.dimensions(), i)
                         : Vec2{1, 0};
    ticks.points.insert(ticks.points.end(),
                        {points[i], points[i] + way * (Length(points[i]) * 1e-3 + step)});
  }
  return ticks;
}

// Out along the left edge of the path's ribbon and back along the right. Empty if it has none.
template <typename T>
Chart::Layer Road(const CompiledAsset& spline, const Projection& projection) {
  Chart::Layer road{Shape::kBand, kGrey, "width"};
  const auto sections = BakeRibbon(*static_cast<const SplineAsset<T>&>(spline).path(),
                                   {.density = RibbonOptions::Count{kLineSamples}});
  if (!sections) return road;
  const auto [across, up] = projection.axes;
  for (const RibbonSection& at : *sections) road.points.push_back({at.left[across], at.left[up]});
  for (auto at = sections->rbegin(); at != sections->rend(); ++at) {
    road.points.push_back({at->right[across], at->right[up]});
  }
  return road;
}

// `spline` has one dimension.
double DistanceOfPoint(const CompiledAsset& spline, int point) {
  const Path<double>& path = *static_cast<const SplineAsset<double>&>(spline).path();
  return path.spline().DistanceAt(path.UOfPoint(point));
}

Result<> DrawSpline(const v1::Spline& spec, const CompiledAsset& asset, const PlotOptions& options,
                    Chart& chart) {
  const auto projection = Project(asset, options, chart);
  if (!projection) return Forward(projection);
  const v1::MeasureResponse measured = MeasureOf(asset);
  // By `u`, with a whole number of samples to a segment, so that no corner is cut.
  const int segments = static_cast<int>(measured.segment_count());
  const int steps =
      segments > 5 * kLineSamples ? 5 * kLineSamples : segments * (kLineSamples / segments + 1);
  const Samples line =
      SampleAt(asset, Spread(*asset.ExtentOn(v1::Axis::U), steps + 1), v1::Axis::U);
  if (asset.dimensions() == 2) chart.layers.push_back(Road<Vec2>(asset, *projection));
  if (asset.dimensions() == 3) chart.layers.push_back(Road<Vec3>(asset, *projection));

  Chart::Layer points{Shape::kDots, kOrange, "control points"};
  for (int i = 0; spec.points_size() <= kMostDots && i < spec.points_size(); ++i) {
    const Numbers& position = spec.points(i).position();
    points.points.push_back(asset.dimensions() == 1
                                ? Vec2{DistanceOfPoint(asset, i), position[0]}
                                : projection->Of(position, asset.dimensions(), 0));
    if (spec.points_size() <= 40) points.labels.push_back(std::to_string(i));
  }
  const auto kind = spec.kind();
  if (kind != v1::Spline::CATMULL_ROM && kind != v1::Spline::LINEAR &&
      kind != v1::Spline::HERMITE) {
    Chart::Layer& hull =
        chart.layers.emplace_back(Chart::Layer{Shape::kDashes, kGrey, "", points.points});
    if (spec.closed() && !hull.points.empty()) hull.points.push_back(points.points[0]);
  }
  // Many points go behind the line, where they do not hide it.
  const bool crowded = points.points.size() > 200;
  if (crowded) chart.layers.push_back(points);
  chart.layers.push_back({Shape::kLine, kBlue, "path", projection->Positions(line)});
  if (!crowded) chart.layers.push_back(points);
  chart.layers.push_back(Ticks(asset, *projection, " along"));
  chart.subtitle =
      fmt::format("{} {} spline, {} points, length {:.9g}", spec.closed() ? "Closed" : "Open",
                  v1::Spline::Kind_Name(kind), spec.points_size(), measured.length());
  return {};
}

Result<> DrawMover(const CompiledAsset& mover, const Entry& spline, const PlotOptions& options,
                   Chart& chart) {
  const CompiledAsset& path = **spline.Compiled();
  if (auto drawn = DrawSpline(spline.spec().spline(), path, options, chart); !drawn) return drawn;
  const Projection projection = *Project(path, options, chart);
  chart.layers.pop_back();  // Its ticks are in time instead.
  for (Chart::Layer& layer : chart.layers)
    layer.colour = layer.shape == Shape::kLine ? kGrey : layer.colour;
  const Extent pass = *mover.ExtentOn(v1::Axis::TIME_MS);
  // At the very end, a loop is back at its start.
  const Extent way = {pass.from, pass.to - (pass.to - pass.from) * 1e-9};
  chart.layers.push_back({Shape::kLine, kBlue, "one pass",
                          projection.Positions(SampleAt(mover, Spread(way, kLineSamples)))});
  chart.layers.push_back(Ticks(mover, projection, " ms"));
  chart.subtitle = fmt::format("Mover on {}, {:.9g} ms a pass", spline.key(), pass.to - pass.from);
  return {};
}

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

Result<Chart> Plot(const Snapshot& assets, std::string_view name, const PlotOptions& options) {
  const auto entry = assets.Get(name);
  if (!entry) return Forward(entry);
  const auto& compiled = (*entry)->Compiled();
  if (!compiled) return Forward(compiled);
  const v1::Asset& spec = (*entry)->spec();

  Chart chart{.title = spec.name(), .y_down = options.y_down};
  Result<> drawn;
  if (spec.has_spline()) drawn = DrawSpline(spec.spline(), **compiled, options, chart);
  if (spec.has_mover()) drawn = DrawMover(**compiled, *assets.PartsOf(spec)[0], options, chart);
  if (spec.has_track() || spec.has_frame_track()) DrawGraph(spec, **compiled, chart);
  if (spec.has_clock()) DrawClock((*entry)->state().clock(), chart);
  if (spec.has_camera_rig()) DrawCameraRig(spec.camera_rig(), chart);
  if (!drawn) return Forward(drawn, AssetLabel(name));
  return chart;
}

}  // namespace curvecast
