#include "curvecast/client/formats/export/plot_sequence.h"

#include <algorithm>

#include "curvecast/client/formats/export/plot_parts.h"
#include "curvecast/core/world/assets/sequence_asset.h"

namespace curvecast::plot {
namespace {

constexpr int kSequenceSamples = 600;
// More names than this would cover each other.
constexpr size_t kMostNamedNodes = 8;
constexpr size_t kMostNamedLanes = 4;
constexpr size_t kMostTrails = 200;
constexpr size_t kMostPropertyGraphs = 4;

std::string PropertyTitle(const Sequence& sequence, int node, const std::string& property) {
  const std::string& name = sequence.nodes()[node].name;
  return name.empty() ? property : fmt::format("{}: {}", name, property);
}

// Where each of the first nodes is in the world, at each time.
std::vector<std::vector<Vec3>> TrailsOf(const Sequence& sequence,
                                        const std::vector<double>& times_ms) {
  std::vector<NodePose> poses(sequence.nodes().size());
  std::vector<Affine3> transforms(poses.size());
  std::vector<std::vector<Vec3>> trails(std::min(poses.size(), kMostTrails));
  for (const double time_ms : times_ms) {
    sequence.Pose(time_ms, poses);
    sequence.ToWorld(poses, transforms);
    for (size_t i = 0; i < trails.size(); ++i) trails[i].push_back(poses[i].translation);
  }
  return trails;
}

// The two axes along which they spread most.
std::array<int, 2> WidestPlane(const std::vector<std::vector<Vec3>>& trails) {
  Vec3 spread{};
  for (const auto& trail : trails) {
    for (const Vec3& point : trail) {
      for (int axis = 0; axis < 3; ++axis)
        spread[axis] = std::max(spread[axis], std::abs(point[axis] - trails[0][0][axis]));
    }
  }
  if (spread[2] <= std::min(spread[0], spread[1])) return {0, 1};
  return spread[1] <= spread[0] ? std::array{0, 2} : std::array{2, 1};
}

void DrawTrails(const Sequence& sequence, const std::vector<std::vector<Vec3>>& trails,
                std::array<int, 2> axes, Chart& chart) {
  const auto flat = [&](const Vec3& point) { return Vec2{point[axes[0]], point[axes[1]]}; };
  const bool is_named = trails.size() <= kMostNamedNodes;
  Chart::Layer starts{Shape::kDots, kInk, "nodes at the start"};
  Chart::Layer cameras{Shape::kPins, kInk, "cameras at the start"};
  for (size_t i = 0; i < trails.size(); ++i) {
    const SequenceNode& node = sequence.nodes()[i];
    if (node.parent >= 0 && node.parent < std::ssize(trails)) {
      chart.layers.push_back(
          {Shape::kDashes, kInk, "", {flat(trails[node.parent][0]), flat(trails[i][0])}});
    }
    Chart::Layer trail{Shape::kLine, static_cast<int>(i % kInk), is_named ? node.name : ""};
    for (const Vec3& point : trails[i]) {
      if (trail.points.empty() || trail.points.back() != flat(point))
        trail.points.push_back(flat(point));
    }
    if (trail.points.size() > 1) chart.layers.push_back(std::move(trail));
    Chart::Layer& marks = node.fov ? cameras : starts;
    marks.points.push_back(flat(trails[i][0]));
    marks.labels.push_back(is_named || node.fov ? node.name : "");
  }
  chart.layers.insert(chart.layers.end(), {starts, cameras});
  chart.to_scale = true;
  // From above, +Z points down the page.
  chart.y_down = chart.y_down || axes[1] == 2;
  chart.x_name = kAxisNames.at(axes[0]);
  chart.y_name = kAxisNames.at(axes[1]);
}

// A bar for each clip, on a row for each property that is driven.
void DrawTimeline(const Snapshot& assets, const Entry& entry, const SequenceAsset& asset,
                  double duration_ms, Chart& chart) {
  const v1::Sequence& spec = entry.spec().sequence();
  const auto clips = asset.sequence().clips();
  const size_t lanes = asset.sequence().lane_count() + asset.sequence().properties().size();
  chart.layers.push_back({Shape::kDashes, kGrey, "", {{0, 0}, {duration_ms, 0}}});
  Chart::Layer names{Shape::kDots, kBlue, "clips"};
  double row = 1;
  for (size_t i = 0; i < clips.size() && i < kMostDots; ++i) {
    const SequenceClip& clip = clips[i];
    const auto& played = assets.Find(ResolveReference(entry.key(), spec.clips(clip.label).asset()));
    const double own_end_ms = (*played->Compiled())->timed()->EndMs();
    const double replaced_ms = asset.sequence().ReplacedMs(i);
    const double start_ms = std::clamp(clip.start_ms, 0.0, duration_ms);
    const double end_ms = std::min({clip.start_ms + (own_end_ms - clip.from_ms) / clip.rate,
                                    clip.start_ms + clip.duration_ms, replaced_ms, duration_ms});
    chart.layers.push_back(
        {Shape::kLine, kBlue, "", {{start_ms, row}, {std::max(start_ms, end_ms), row}}});
    names.points.push_back({start_ms, row});
    if (lanes <= kMostNamedLanes)
      names.labels.push_back(PropertyTitle(asset.sequence(), clip.node, clip.property));
    if (replaced_ms == HUGE_VAL) ++row;
  }
  Chart::Layer markers{Shape::kRules, kInk, "markers"};
  for (const v1::Marker& marker : spec.markers()) {
    markers.points.push_back({marker.time_ms(), 0});
    markers.labels.push_back(marker.name());
  }
  Chart::Layer cuts{Shape::kPins, kOrange, "cuts"};
  for (const v1::Cut& cut : spec.cuts()) {
    cuts.points.push_back({std::clamp(cut.time_ms(), 0.0, duration_ms), row});
    cuts.labels.push_back(cut.camera());
  }
  chart.layers.insert(chart.layers.end(), {names, markers, cuts});
  chart.y_down = true;
  chart.x_name = "time (ms)";
  chart.y_name = "clips";
}

Chart PropertyGraph(const Sequence& sequence, size_t index, const std::vector<double>& times_ms) {
  const Sequence::Property& property = sequence.properties()[index];
  Chart graph{.x_name = "time (ms)", .y_name = "value"};
  for (int axis = 0; axis < property.dimensions; ++axis) {
    std::string name = PropertyTitle(sequence, property.node, property.name);
    if (property.dimensions > 1) name += fmt::format(".{}", axis);
    Chart::Layer& line = graph.layers.emplace_back(Chart::Layer{Shape::kLine, axis, name});
    for (const double time_ms : times_ms)
      line.points.push_back({time_ms, sequence.ValueOf(index, time_ms)[axis]});
  }
  return graph;
}

}  // namespace

void DrawSequence(const Snapshot& assets, const Entry& entry, const PlotOptions& options,
                  Chart& chart) {
  const SequenceAsset& asset = *(*entry.Compiled())->as_sequence();
  const Sequence& sequence = asset.sequence();
  const double duration_ms = asset.ExtentOn(v1::Axis::TIME_MS)->to;
  // At the very end, a looping clip is back at its start.
  const std::vector<double> times_ms = Spread({0, duration_ms * (1 - 1e-9)}, kSequenceSamples);
  const auto trails = TrailsOf(sequence, times_ms);
  const bool travels = std::ranges::any_of(trails, [](const std::vector<Vec3>& trail) {
    return std::ranges::count(trail, trail[0]) < std::ssize(trail);
  });
  if (travels) DrawTrails(sequence, trails, options.axes.value_or(WidestPlane(trails)), chart);
  DrawTimeline(assets, entry, asset, duration_ms, travels ? chart.strips.emplace_back() : chart);
  for (size_t i = 0; i < std::min(sequence.properties().size(), kMostPropertyGraphs); ++i)
    chart.strips.push_back(PropertyGraph(sequence, i, times_ms));
  chart.subtitle = fmt::format("Sequence, {:.9g} ms, {}; nodes: {}, clips: {}", duration_ms,
                               v1::Wrap::Mode_Name(entry.spec().sequence().wrap()),
                               sequence.nodes().size(), entry.spec().sequence().clips_size());
}

}  // namespace curvecast::plot
