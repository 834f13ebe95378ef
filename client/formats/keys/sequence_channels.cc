#include "curvecast/client/formats/keys/sequence_channels.h"

#include <algorithm>
#include <map>

#include "curvecast/core/world/queries/bake_signal.h"

namespace curvecast {
namespace {

constexpr size_t kMostBreaks = 1'000'000;

// The part of a pose that `property` sets. It must be one that places a node.
std::string PosePartOf(const std::string& property) {
  return property.starts_with("euler") ? "rotation" : property.substr(0, property.find('.'));
}

KeyValue PosePartAt(const Sequence& one_node, std::string_view part, double time_ms) {
  NodePose pose;
  one_node.Pose(time_ms, {&pose, 1});
  if (part == "rotation") return {pose.rotation.at.begin(), pose.rotation.at.end()};
  const Vec3& vector = part == "scale" ? pose.scale : pose.translation;
  return {vector.at.begin(), vector.at.end()};
}

// The keys of `track` as `clip` plays them, from `window.from` on. What they lack is `filler`'s.
std::optional<KeyedCurve> OwnKeysOf(const v1::Track& track, const SequenceClip& clip, Extent window,
                                    const KeyValue& filler, bool is_rotation) {
  using Way = KeyedCurve::Way;
  const size_t width = filler.size();
  const auto dimensions = static_cast<size_t>(clip.dimensions);
  if (track.keys().empty() || dimensions > width || (is_rotation && dimensions != 4)) return {};
  const auto has = [&](v1::Key::Interp interp) {
    return std::any_of(track.keys().begin(), track.keys().end() - (track.keys_size() > 1 ? 1 : 0),
                       [&](const v1::Key& key) { return key.interp() == interp; });
  };
  const double length_ms = window.to - window.from;
  KeyedCurve curve{has(v1::Key::HERMITE) && length_ms > 0 ? Way::kCubic
                   : has(v1::Key::LINEAR)                 ? Way::kLinear
                                                          : Way::kStep,
                   is_rotation};
  const KeyValue level(width);
  for (int i = 0; i < track.keys_size(); ++i) {
    const v1::Key& key = track.keys(i);
    const double time_ms = clip.start_ms + (key.time_ms() - clip.from_ms) / clip.rate - window.from;
    if (time_ms < -1e-12 * length_ms || time_ms > length_ms * (1 + 1e-12)) return {};
    double size = 0;
    for (const double part : key.value()) size += part * part;
    const double factor = is_rotation ? 1 / std::sqrt(size) : 1;
    if (!std::isfinite(factor)) return {};
    const auto filled = [](KeyValue value, const auto& given, double by) {
      for (int part = 0; part < given.size(); ++part) value[part] = given[part] * by;
      return value;
    };
    const bool arrives = i > 0 && track.keys(i - 1).interp() == v1::Key::HERMITE;
    const bool leaves = i + 1 < track.keys_size() && key.interp() == v1::Key::HERMITE;
    curve.keys.push_back({std::clamp(time_ms, 0.0, length_ms), filled(filler, key.value(), factor),
                          arrives ? filled(level, key.in_slope(), factor * clip.rate) : level,
                          leaves ? filled(level, key.out_slope(), factor * clip.rate) : level});
  }
  auto& keys = curve.keys;
  if (keys[0].time_ms > 0) keys.insert(keys.begin(), {0, keys[0].value, level, level});
  if (keys.back().time_ms < length_ms) keys.push_back({length_ms, keys.back().value, level, level});
  return curve;
}

class ChannelGatherer {
 public:
  ChannelGatherer(const Snapshot& assets, const v1::Asset& spec, const Sequence& sequence,
                  Extent window)
      : assets_(assets),
        spec_(spec),
        sequence_(sequence),
        window_(window),
        sign_(window.to < window.from ? -1 : 1) {}

  // `clips` are indices in the sequence's, and `lanes` the properties whose values make up one.
  Result<PropertyMotion> MotionOf(const std::string& property, const std::vector<size_t>& clips,
                                  const std::vector<std::string>& lanes) const {
    PropertyMotion motion{.is_rotation = property == "rotation",
                          .breaks_ms = {0, std::abs(window_.to - window_.from)},
                          .repeats = spec_.sequence().wrap() == v1::Wrap::LOOP};
    const SequenceClip& first = sequence_.clips()[clips[0]];
    // A sequence of this alone, since the whole would pose every node for each sample.
    std::vector<SequenceClip> own;
    const v1::Track* track = nullptr;
    for (const size_t index : clips) {
      const SequenceClip& clip = own.emplace_back(sequence_.clips()[index]);
      own.back().node = 0;
      v1::Target target;
      target.set_name(ResolveReference(spec_.name(), spec_.sequence().clips(clip.label).asset()));
      const auto played = Subject::Find(assets_, target);
      if (!played) return Forward(played);
      if (index == clips[0]) track = &played->spec().track();
      motion.is_from_tracks = motion.is_from_tracks && played->asset().timed()->path() == nullptr;
      if (auto ok = AddBreaks(index, *played, motion.breaks_ms); !ok) return Forward(ok);
    }
    std::ranges::sort(motion.breaks_ms);
    auto alone = Sequence::Create({{.rest = sequence_.nodes()[first.node].rest}}, std::move(own));
    if (!alone) return Forward(alone);
    motion.at = ValuesOf(std::move(*alone), property, lanes);
    if (sign_ > 0)
      motion.own_keys = OwnKeysOf(*track, first, window_, motion.at(0), motion.is_rotation);
    return motion;
  }

 private:
  [[nodiscard]] std::function<KeyValue(double)> ValuesOf(
      Sequence alone, const std::string& property, const std::vector<std::string>& lanes) const {
    std::vector<size_t> order;
    order.reserve(lanes.size());
    const auto all = alone.properties();
    for (const std::string& lane : lanes)
      order.push_back(std::ranges::find(all, lane, &Sequence::Property::name) - all.begin());
    return [alone = std::move(alone), property, order, from_ms = window_.from,
            sign = sign_](double elapsed_ms) {
      const double time_ms = from_ms + sign * elapsed_ms;
      if (order.empty()) return PosePartAt(alone, property, time_ms);
      KeyValue value;
      for (const size_t lane : order) {
        const Vec4 part = alone.ValueOf(lane, time_ms);
        value.insert(value.end(), part.at.begin(),
                     part.at.begin() + alone.properties()[lane].dimensions);
      }
      return value;
    };
  }

  Result<> AddBreaks(size_t index, const Subject& played, std::vector<double>& breaks_ms) const {
    const SequenceClip& clip = sequence_.clips()[index];
    const double least_ms = std::min(window_.from, window_.to);
    const double most_ms = std::max(window_.from, window_.to);
    const auto add = [&](double time_ms) {
      if (time_ms > least_ms && time_ms < most_ms)
        breaks_ms.push_back(sign_ * (time_ms - window_.from));
    };
    const double end_ms =
        std::min({most_ms, sequence_.ReplacedMs(index), clip.start_ms + clip.duration_ms});
    add(clip.start_ms);
    add(end_ms);
    BakeLayout layout;
    const Breaks breaks = SignalOf(played, layout).breaks;
    const double last_ms = clip.OwnMs(end_ms);
    for (double own_ms = clip.OwnMs(least_ms); own_ms < last_ms;) {
      own_ms = breaks.Next(own_ms, last_ms);
      add(clip.start_ms + (own_ms - clip.from_ms) / clip.rate);
      if (breaks_ms.size() <= kMostBreaks) continue;
      return Fail(ErrorCode::kResourceExhausted, "clips[{}]: plays over {} keys", clip.label,
                  kMostBreaks);
    }
    return {};
  }

  const Snapshot& assets_;
  const v1::Asset& spec_;
  const Sequence& sequence_;
  Extent window_;
  double sign_;
};

}  // namespace

Result<std::vector<SequenceChannel>> SequenceChannelsOf(const Snapshot& assets,
                                                        const v1::Asset& spec,
                                                        const Sequence& sequence, Extent window) {
  using Name = std::pair<int, std::string>;
  std::map<Name, int> widths;
  for (const Sequence::Property& each : sequence.properties())
    widths[{each.node, each.name}] = each.dimensions;
  // The channel that each property belongs to, and the properties of each channel.
  std::map<Name, std::string> owners;
  std::map<Name, std::vector<std::string>> lanes;
  for (const auto& each : widths) {
    const auto& [node, name] = each.first;
    if (!owners.emplace(each.first, name).second) continue;
    std::vector<std::string>& joined = lanes[each.first] = {name};
    while (name == "weights" && widths.at({node, joined.back()}) == 4) {
      const Name next = {node, fmt::format("weights_from_{}", 4 * joined.size())};
      if (!widths.contains(next)) break;
      owners[next] = name;
      joined.push_back(next.second);
    }
  }
  std::map<Name, std::vector<size_t>> clips;
  for (size_t i = 0; i < sequence.clips().size(); ++i) {
    const SequenceClip& clip = sequence.clips()[i];
    const auto owner = owners.find({clip.node, clip.property});
    clips[{clip.node, owner != owners.end() ? owner->second : PosePartOf(clip.property)}].push_back(
        i);
  }

  const ChannelGatherer gatherer(assets, spec, sequence, window);
  std::vector<SequenceChannel> channels;
  for (const auto& [name, indices] : clips) {
    auto motion = gatherer.MotionOf(name.second, indices, lanes[name]);
    if (!motion) return Forward(motion);
    channels.push_back({name.first, name.second, std::move(*motion)});
  }
  return channels;
}

SnapshotPtr SnapshotOf(std::span<const v1::Asset> assets) {
  v1::Commit all;
  for (const v1::Asset& asset : assets) *all.add_puts()->mutable_spec() = asset;
  return Snapshot().After(std::move(all));
}

}  // namespace curvecast
