#include "curvecast/client/formats/export/keyed_sequence.h"

#include <algorithm>
#include <map>
#include <set>

#include "curvecast/client/formats/keys/sequence_channels.h"

namespace curvecast {
namespace {

Result<KeyDensity> DensityOf(const v1::BakeJob& job, double length_ms) {
  for (const auto& [field, given, value] :
       {std::tuple{"fps", job.has_fps(), job.fps()},
        {"spacing", job.has_spacing(), job.spacing()},
        {"count", job.has_count(), static_cast<double>(job.count())},
        {"tolerance", job.has_tolerance(), job.tolerance()}}) {
    if (given && !(value > 0)) return InvalidArgument("{}: must be positive, got {}", field, value);
  }
  if (job.has_nodes_between()) return InvalidArgument("nodes_between: needs a spline");
  if (job.axis() != v1::Axis::NATURAL && job.axis() != v1::Axis::TIME_MS)
    return InvalidArgument("axis: keys are made by time, and by no other axis");
  if (job.has_fps()) return KeyDensity{.step_ms = 1000 / job.fps()};
  if (job.has_spacing()) return KeyDensity{.step_ms = job.spacing()};
  if (job.has_count())
    return KeyDensity{.step_ms = length_ms / std::max(1.0, static_cast<double>(job.count() - 1))};
  return job.has_tolerance() ? KeyDensity{.tolerance = job.tolerance()} : KeyDensity{};
}

// A sequence that plays only `asset`, from the lesser end of `range` to the greater.
Result<v1::Asset> SequenceAround(const v1::Asset& asset, const TimedAsset& timed, Extent range) {
  v1::Asset around;
  v1::Sequence& sequence = *around.mutable_sequence();
  sequence.set_duration_ms(std::abs(range.to - range.from));
  sequence.set_wrap(asset.has_track()         ? asset.track().wrap()
                    : asset.has_frame_track() ? asset.frame_track().wrap()
                                              : asset.mover().wrap());
  v1::Clip& clip = *sequence.add_clips();
  clip.set_asset(asset.name());
  clip.set_from_ms(std::min(range.from, range.to));
  v1::Binding& drives = *clip.mutable_drives();
  drives = asset.has_track() ? asset.track().drives() : asset.frame_track().drives();
  if (drives.node().empty()) drives.set_node(asset.name());
  if (!drives.property().empty() || asset.has_frame_track()) return around;
  if (timed.is_rotation()) {
    drives.set_property("rotation");
  } else if (timed.dimensions() == 4) {
    return InvalidArgument(
        "a glTF node moves in 1 to 3 dimensions, and this has 4; use CSV or JSON");
  } else if (timed.dimensions() == 1) {
    drives.set_property("translation.x");
  } else if (asset.has_track()) {
    drives.set_property("translation");
  }
  return around;
}

// `asset` is the compiled `spec`, but does not repeat.
Result<> AddMarkers(const v1::Sequence& spec, const SequenceAsset& asset, Extent window,
                    v1::Sequence& timeline) {
  constexpr size_t kMostMarkers = 1'000'000;
  const TimeWindow both_ends = {std::min(window.from, window.to), std::max(window.from, window.to),
                                true};
  std::vector<Firing> firings;
  if (auto ok = asset.markers().schedule.Collect(both_ends, kMostMarkers, firings); !ok) return ok;
  std::set<std::string> at_start;
  for (const Firing& firing : firings) {
    const std::string& name = asset.markers().names[firing.marker];
    if (firing.marker >= spec.markers_size()) {
      if (firing.time_ms == both_ends.from_ms) at_start.insert(name);
      // At the end of a loop, a looping clip has only begun again.
      const bool is_on_seam = firing.time_ms > both_ends.from_ms &&
                              firing.time_ms == both_ends.to_ms && spec.wrap() == v1::Wrap::LOOP;
      if (is_on_seam && at_start.contains(name)) continue;
    }
    v1::Marker& marker = *timeline.add_markers();
    marker.set_name(name);
    marker.set_time_ms(std::abs(firing.time_ms - window.from));
  }
  return {};
}

void AddCuts(const v1::Sequence& spec, const Sequence& sequence, Extent window,
             v1::Sequence& timeline) {
  if (spec.cuts().empty()) return;
  const bool forwards = window.from <= window.to;
  std::map<double, double> times_ms = {{0, window.from}};
  for (const v1::Cut& cut : spec.cuts()) {
    if (cut.time_ms() >= std::min(window.from, window.to) &&
        cut.time_ms() <= std::max(window.from, window.to))
      times_ms.emplace(std::abs(cut.time_ms() - window.from), cut.time_ms());
  }
  for (const auto& [elapsed_ms, time_ms] : times_ms) {
    const int camera = sequence.CameraAt(forwards ? time_ms : std::nextafter(time_ms, -HUGE_VAL));
    v1::Cut& cut = *timeline.add_cuts();
    cut.set_time_ms(elapsed_ms);
    cut.set_camera(sequence.nodes()[camera].name);
  }
}

Result<KeyedSequence> KeysOfWindow(const Snapshot& assets, const v1::Asset& spec, Extent window,
                                   const v1::BakeJob& job) {
  const double length_ms = std::abs(window.to - window.from);
  const Result<KeyDensity> density = DensityOf(job, length_ms);
  if (!density) return Forward(density);
  v1::Asset once = spec;
  once.mutable_sequence()->clear_wrap();
  const Result<AssetPtr> compiled = KindOf(once).compile(once, FinderOf(assets.PartsOf(once)));
  if (!compiled) return Forward(compiled);
  const SequenceAsset& asset = *(*compiled)->as_sequence();
  const Sequence& sequence = asset.sequence();

  KeyedSequence keyed{.nodes = {sequence.nodes().begin(), sequence.nodes().end()}};
  for (const v1::SequenceNode& node : spec.sequence().nodes())
    keyed.lenses.push_back(node.camera());
  keyed.lenses.resize(keyed.nodes.size());
  keyed.timeline.set_wrap(spec.sequence().wrap());
  keyed.timeline.set_duration_ms(length_ms);
  AddCuts(spec.sequence(), sequence, window, keyed.timeline);
  if (auto ok = AddMarkers(spec.sequence(), asset, window, keyed.timeline); !ok) return Forward(ok);

  const auto channels = SequenceChannelsOf(assets, spec, sequence, window);
  if (!channels) return Forward(channels);
  for (const SequenceChannel& channel : *channels) {
    Result<KeyedCurve> curve = FitKeys(channel.motion, *density);
    if (!curve) {
      return Forward(curve, fmt::format("node {}: {}", Quoted(keyed.nodes[channel.node].name),
                                        Quoted(channel.property)));
    }
    keyed.channels.push_back({channel.node, channel.property, std::move(*curve)});
  }
  return keyed;
}

// `spec` is that of `timed`, but for its wrap.
Result<KeyedSequence> KeysOfLoneAsset(const Snapshot& assets, const v1::Asset& spec,
                                      const TimedAsset& timed, Extent range,
                                      const v1::BakeJob& job) {
  const Result<v1::Asset> around = SequenceAround(spec, timed, range);
  if (!around) return Forward(around);
  const double least_ms = std::min(range.from, range.to);
  const Extent window = {range.from - least_ms, range.to - least_ms};
  if (timed.path() != nullptr) return KeysOfWindow(assets, *around, window, job);
  return KeysOfWindow(*SnapshotOf({&spec, 1}), *around, window, job);
}

}  // namespace

Result<KeyedSequence> KeyedSequenceOf(const Snapshot& assets, const Entry& entry,
                                      const v1::BakeJob& job) {
  const TimedAsset& timed = *(*entry.Compiled())->timed();
  const Extent whole = *timed.ExtentOn(v1::Axis::TIME_MS);
  const Extent range = {job.has_from() ? job.from() : whole.from,
                        job.has_to() ? job.to() : whole.to};
  v1::Asset spec = entry.spec();
  if (job.has_wrap()) {
    if (timed.path() != nullptr) return InvalidArgument("wrap: is not for a {}", timed.kind());
    if (spec.has_track()) spec.mutable_track()->set_wrap(job.wrap());
    if (spec.has_frame_track()) spec.mutable_frame_track()->set_wrap(job.wrap());
    if (spec.has_sequence()) spec.mutable_sequence()->set_wrap(job.wrap());
  }
  if (spec.has_sequence() &&
      (std::min(range.from, range.to) < 0 || std::max(range.from, range.to) > whole.to)) {
    return InvalidArgument("from and to: must be on its timeline, from 0 to {}, got {} and {}",
                           whole.to, range.from, range.to);
  }
  auto keyed = spec.has_sequence() ? KeysOfWindow(assets, spec, range, job)
                                   : KeysOfLoneAsset(assets, spec, timed, range, job);
  if (keyed) keyed->start_ms = range.from;
  return keyed;
}

}  // namespace curvecast
