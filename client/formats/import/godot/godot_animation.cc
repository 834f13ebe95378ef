#include "curvecast/client/formats/import/godot/godot_animation.h"

#include <algorithm>
#include <map>

#include "curvecast/client/formats/import/clip_sequences.h"
#include "curvecast/client/formats/import/documents/json_fields.h"
#include "curvecast/client/formats/import/godot/godot_keys.h"
#include "curvecast/client/formats/import/godot/godot_text.h"
#include "curvecast/client/formats/import/key_times.h"
#include "curvecast/client/formats/import/names.h"
#include "curvecast/client/formats/table/column_words.h"
#include "curvecast/client/formats/text/text.h"
#include "curvecast/core/math/quaternion.h"
#include "curvecast/core/world/assets/name.h"

namespace curvecast {
namespace {

using NumberList = std::vector<double>;

// Godot has saved times with six digits.
constexpr double kGodotRounding = 5e-6;
constexpr std::string_view kVectorTypes =
    " Vector2 Vector2i Vector3 Vector3i Vector4 Vector4i Color Quat Quaternion Rect2 Rect2i Plane ";

Result<NumberList> GodotTimesMs(const NumberList& seconds) {
  if (!std::is_sorted(seconds.begin(), seconds.end()))
    return InvalidArgument("times: must not fall");
  if (!seconds.empty() && std::max(-seconds.front(), seconds.back()) > kLatestKeySeconds) {
    return InvalidArgument("times: are too large");
  }
  return KeyTimesMs(seconds, kGodotRounding);
}

Result<NumberList> TimesOfKeys(const JsonDocument& keys) {
  const Result<NumberList> seconds = GodotNumbers(MemberOf(keys, "times"));
  if (!seconds) return Forward(seconds, "times");
  return GodotTimesMs(*seconds);
}

// Godot 3 has `true` where Godot 4 has 1, and 2 for a ping-pong.
v1::Wrap::Mode WrapOfLoop(const JsonDocument& loop) {
  if (loop.is_boolean()) return loop.get<bool>() ? v1::Wrap::LOOP : v1::Wrap::CLAMP;
  if (loop == 2) return v1::Wrap::PING_PONG;
  return loop == 1 ? v1::Wrap::LOOP : v1::Wrap::CLAMP;
}

// What a sequence calls a node's `property` that has `size` numbers. An angle in degrees gets the
// name of the same in radians, and sets `in_degrees`.
std::string SequencePropertyOf(const std::string& property, int size, bool& in_degrees) {
  const std::string stem = property.substr(0, property.find('.'));
  const std::string axis = property.substr(stem.size());
  const bool is_axis = size == 1 && (axis == ".x" || axis == ".y" || axis == ".z");
  const bool is_vector = axis.empty() && (size == 2 || size == 3);
  const bool is_number = axis.empty() && size == 1;
  in_degrees = false;
  if (IsIn(" position translation rect_position ", stem) && (is_axis || is_vector))
    return "translation" + axis;
  if (stem == "rect_scale" && (is_axis || is_vector)) return "scale" + axis;
  if (property == "quaternion" && size == 4) return "rotation";
  if (IsIn(" rotation rotation_degrees rect_rotation ", stem) &&
      (is_axis || is_number || (is_vector && size == 3))) {
    in_degrees = stem != "rotation";
    return is_number ? "rotation" : "euler" + axis;
  }
  in_degrees = property == "fov" && is_number;
  return property;
}

// The clip that the tracks of one animation add to.
struct GodotClip {
  const GodotRig& rig;
  ImportedClip found;
  std::set<std::string> driven;
  std::vector<v1::Cut> cuts;
};

// The properties "tracks/N/field" of one N.
using TrackFields = std::map<std::string, const JsonDocument*>;

class GodotTrackReader {
 public:
  GodotTrackReader(const TrackFields& fields, GodotClip& clip, GodotPlayback playback,
                   FittingTotals& totals, Imported& imported)
      : fields_(fields),
        clip_(clip),
        playback_(playback),
        wrap_(playback.wrap),
        totals_(totals),
        imported_(imported) {
    const std::string path = GodotTextOf(Field("path"));
    const size_t colon = std::min(path.find(':'), path.size());
    node_ =
        fmt::format("{}/{}", clip.found.name,
                    colon == 0 || path.substr(0, colon) == "." ? "root" : path.substr(0, colon));
    driven_ = clip.rig.NameAt(path.substr(0, colon));
    property_ = path.substr(std::min(colon + 1, path.size()));
    std::replace(property_.begin(), property_.end(), ':', '.');
    if (Field("loop_wrap") == false) playback_.wrap = v1::Wrap::CLAMP;
  }

  // Returns why the track is skipped, or nothing.
  Result<std::string> Read() {
    if (Field("enabled") == false) return "it is disabled";
    if (!Field("compressed_track").is_null()) return "it is compressed";
    const double interp = NumberIn(Field("interp")).value_or(1);
    if (interp < 0 || interp > 4) return InvalidArgument("interp: must be 0 to 4, got {}", interp);
    playback_.interp = static_cast<GodotInterp>(static_cast<int>(interp));
    const std::string type = GodotTextOf(Field("type"));
    is_transform_ = type.ends_with("_3d") || type == "transform";
    if (type == "value") return ReadValues();
    Result<> read;
    if (type == "bezier") {
      read = ReadBezier();
    } else if (type == "method") {
      read = ReadCalls();
    } else if (type == "position_3d" || type == "scale_3d" || type == "rotation_3d") {
      read = ReadPacked({{type.substr(0, type.find('_')), type == "rotation_3d" ? 4 : 3}});
    } else if (type == "transform") {
      read = ReadPacked({{"position", 3}, {"rotation", 4}, {"scale", 3}});
    } else if (type == "blend_shape") {
      read = ReadPacked({{"weight", 1}});
    } else {
      return "it is of the type " + Quoted(type);
    }
    if (!read) return Forward(read);
    return "";
  }

 private:
  [[nodiscard]] const JsonDocument& Field(const std::string& name) const {
    static const JsonDocument kAbsent;
    const auto found = fields_.find(name);
    return found == fields_.end() ? kAbsent : *found->second;
  }

  Result<> Add(const std::string& property, Result<v1::Track> track) {
    if (!track) return Forward(track);
    if (track->keys().empty()) return {};
    const std::string_view last = std::string_view(property).substr(property.rfind('/') + 1);
    const int size = track->keys(0).value_size();
    const bool is_position = IsIn(" position global_position translation rect_position ", last);
    imported_.quantities.push_back(is_position                   ? Quantity::kPosition
                                   : last == "scale" && size > 1 ? Quantity::kScale
                                                                 : Quantity::kOther);
    v1::Asset& asset = imported_.assets.emplace_back();
    asset.set_name(node_ + '/' + property);
    track->set_wrap(wrap_);
    *asset.mutable_track() = std::move(*track);
    if (is_position && size == 2) LabelYDown(asset);
    Bind(property, size);
    return {};
  }

  // Says what the newest asset drives, and gives it its part in the clip.
  void Bind(const std::string& name, int size) {
    v1::Asset& asset = imported_.assets.back();
    if (!asset.track().markers().empty()) {
      clip_.found.sequence.mutable_markers()->MergeFrom(asset.track().markers());
      return SetDrives(driven_, name, asset);
    }
    const std::string node =
        is_transform_ && !property_.empty() ? fmt::format("{}:{}", driven_, property_) : driven_;
    const std::string own = is_transform_ ? name.substr(name.rfind('/') + 1) : name;
    bool in_degrees = false;
    const std::string property = SequencePropertyOf(own, size, in_degrees);
    const bool places =
        IsIn(" translation rotation euler scale ", property.substr(0, property.find('.')));
    const std::string stored = !in_degrees ? property : own == "fov" ? "fov_degrees" : own;
    SetDrives(places ? clip_.rig.MoverOf(node) : node, stored, asset);
    if (own == "current" && clip_.rig.IsCamera(node)) AddCuts(asset.track());
    if (in_degrees) {
      const std::string stem = own == "fov" ? own : "rotation";
      const std::string axis = own.substr(std::min(own.find('.'), own.size()));
      AddInRadians(fmt::format("{}/{}_radians{}", node_, stem, axis), property, 1, imported_);
    }
    clip_.driven.insert(node);
    clip_.found.played.push_back(imported_.assets.size() - 1);
  }

  // A cut wherever a camera becomes the current one.
  void AddCuts(const v1::Track& is_current) {
    double before = 0;
    for (const v1::Key& key : is_current.keys()) {
      if (std::exchange(before, key.value(0)) != 0 || key.value(0) == 0) continue;
      v1::Cut& cut = clip_.cuts.emplace_back();
      cut.set_time_ms(key.time_ms());
      cut.set_camera(BindingText(driven_));
    }
  }

  Result<> AddKeys(const std::string& property, int size, std::vector<GodotKey> keys) {
    if (playback_.is_rotation) {
      for (GodotKey& key : keys) key.value = Normalized(key.value);
    }
    TrackWriter writer(size, playback_.is_rotation, playback_.length_ms, totals_);
    WriteGodotKeys(std::move(keys), playback_, writer);
    return Add(property, std::move(writer).Finish());
  }

  Result<std::string> ReadValues() {
    const JsonDocument& data = Field("keys");
    const Result<NumberList> times_ms = TimesOfKeys(data);
    if (!times_ms) return Forward(times_ms);
    const Result<NumberList> transitions = data.contains("transitions")
                                               ? GodotNumbers(MemberOf(data, "transitions"))
                                               : NumberList(times_ms->size(), 1);
    if (!transitions) return Forward(transitions, "transitions");
    const JsonDocument& values = MemberOf(data, "values");
    if (!values.is_array() || values.size() != times_ms->size() ||
        transitions->size() != times_ms->size()) {
      return InvalidArgument("values and transitions: must be lists of {}", times_ms->size());
    }
    std::vector<GodotKey> keys;
    size_t size = 0;
    for (const JsonDocument& value : values) {
      if (!value.is_number() && !value.is_boolean() && !IsIn(kVectorTypes, GodotTypeOf(value))) {
        return "its values are not one to four numbers";
      }
      const Result<NumberList> numbers = GodotNumbers(value);
      if (!numbers) return "it has a value that is not finite";
      if (keys.empty()) size = numbers->size();
      if (numbers->size() != size || size < 1 || size > 4) return "its values are of several types";
      const size_t i = keys.size();
      keys.push_back({(*times_ms)[i], (*transitions)[i]});
      std::copy(numbers->begin(), numbers->end(), keys.back().value.at.begin());
    }
    if (keys.empty()) return "";
    const JsonDocument& update = MemberOf(data, "update");
    // 1 is discrete. 2 is a trigger in Godot 3, and a capture in Godot 4.
    if (update == 1 || (update == 2 && playback_.is_godot_3) || values[0].is_boolean()) {
      playback_.interp = GodotInterp::kNearest;
    }
    playback_.is_rotation = size == 4 && GodotTypeOf(values[0]).starts_with("Quat");
    const Result<> added = AddKeys(property_, static_cast<int>(size), std::move(keys));
    if (!added) return Forward(added);
    return "";
  }

  // Each key is a time, a transition, and then the numbers of each of `parts`.
  Result<> ReadPacked(const std::vector<std::pair<std::string, int>>& parts) {
    const Result<NumberList> numbers = GodotNumbers(Field("keys"));
    if (!numbers) return Forward(numbers, "keys");
    size_t stride = 2;
    for (const auto& part : parts) stride += part.second;
    if (numbers->size() % stride != 0) {
      return InvalidArgument("keys: must have {} numbers for each, got {}", stride,
                             numbers->size());
    }
    NumberList seconds;
    for (size_t i = 0; i < numbers->size(); i += stride) seconds.push_back((*numbers)[i]);
    const Result<NumberList> times_ms = GodotTimesMs(seconds);
    if (!times_ms) return Forward(times_ms);
    size_t offset = 2;
    for (const auto& [name, size] : parts) {
      std::vector<GodotKey> keys;
      for (size_t i = 0; i < seconds.size(); ++i) {
        keys.push_back({(*times_ms)[i], (*numbers)[i * stride + 1]});
        std::copy_n(&(*numbers)[i * stride + offset], size, keys.back().value.at.begin());
      }
      offset += size;
      playback_.is_rotation = size == 4;
      // What follows the colon is a bone or a blend shape.
      if (auto added = AddKeys(property_ + '/' + name, size, std::move(keys)); !added) return added;
    }
    return {};
  }

  // A key is its value, and then the time and value of its handles, in and out.
  Result<> ReadBezier() {
    constexpr size_t kStride = 5;
    const Result<NumberList> times_ms = TimesOfKeys(Field("keys"));
    if (!times_ms) return Forward(times_ms);
    const Result<NumberList> points = GodotNumbers(MemberOf(Field("keys"), "points"));
    if (!points) return Forward(points, "points");
    if (points->size() != kStride * times_ms->size()) {
      return InvalidArgument("points: must have {} numbers, got {}", kStride * times_ms->size(),
                             points->size());
    }
    // Unless two are inside the clip, the first holds.
    const bool moves = times_ms->size() > 1 && (*times_ms)[1] <= playback_.length_ms * (1 + 1e-5);
    const size_t count = moves ? times_ms->size() : std::min<size_t>(times_ms->size(), 1);
    TrackWriter writer(1, false, playback_.length_ms, totals_);
    for (size_t i = 0; i < count; ++i) {
      const double* const key = &(*points)[kStride * i];
      if (i + 1 == count) {
        writer.Instant((*times_ms)[i], {key[0]});
        break;
      }
      const double* const next = key + kStride;
      const double seconds = ((*times_ms)[i + 1] - (*times_ms)[i]) / 1000;
      writer.Beziers((*times_ms)[i], (*times_ms)[i + 1], {key[0]}, {next[0]},
                     {BezierHandle{key[3] / seconds, key[4]}},
                     {BezierHandle{0 - next[1] / seconds, next[2]}});
    }
    return Add(property_, std::move(writer).Finish());
  }

  Result<> ReadCalls() {
    const Result<NumberList> times_ms = TimesOfKeys(Field("keys"));
    if (!times_ms) return Forward(times_ms);
    const JsonDocument& calls = MemberOf(Field("keys"), "values");
    if (!calls.is_array() || calls.size() != times_ms->size()) {
      return InvalidArgument("values: must be a list of {}", times_ms->size());
    }
    std::vector<v1::Marker> markers(calls.size());
    for (size_t i = 0; i < markers.size(); ++i) {
      markers[i].set_name(GodotTextOf(MemberOf(calls[i], "method")));
      markers[i].set_time_ms((*times_ms)[i]);
    }
    totals_.keys += markers.size();
    const v1::Track track = TrackOfMarkers(markers, playback_.length_ms);
    return track.markers().empty() ? Result<>() : Add("calls", track);
  }

  const TrackFields& fields_;
  GodotClip& clip_;
  GodotPlayback playback_;
  v1::Wrap::Mode wrap_;
  FittingTotals& totals_;
  Imported& imported_;
  // The folder of its assets, and the name of the node that they drive.
  std::string node_;
  std::string driven_;
  std::string property_;
  // Whether it places a node, or else the bone that `property_` names.
  bool is_transform_ = false;
};

}  // namespace

Result<> ReadGodotAnimation(const JsonDocument& animation, const std::string& folder,
                            const GodotRig& rig, FittingTotals& totals, Imported& imported) {
  const double length = NumberIn(MemberOf(animation, "length")).value_or(1);
  if (length <= 0 || length > kLatestKeySeconds) {
    return InvalidArgument("length: must be a positive number of seconds, got {}", length);
  }
  const GodotPlayback playback{
      .length_ms = KeyTimesMs({&length, 1}, kGodotRounding)[0],
      .wrap = WrapOfLoop(MemberOf(animation, animation.contains("loop") ? "loop" : "loop_mode")),
      .is_godot_3 = rig.is_godot_3};
  GodotClip clip{rig, {.name = folder}};
  const size_t assets_before = imported.assets.size();

  // By the length of the number and then its digits, which is the file's order.
  std::map<std::pair<size_t, std::string>, TrackFields> tracks;
  for (const auto& member : animation.items()) {
    const std::string& key = member.key();
    const size_t slash = key.rfind('/');
    if (!key.starts_with("tracks/")) continue;
    tracks[{slash, key.substr(0, slash)}][key.substr(slash + 1)] = &member.value();
  }
  for (const auto& [place, fields] : tracks) {
    const Result<std::string> skipped =
        GodotTrackReader(fields, clip, playback, totals, imported).Read();
    if (!skipped) return Forward(skipped, Printable(place.second));
    if (skipped->empty()) continue;
    imported.notes.push_back(fmt::format("{}: skipped, as {}", Printable(place.second), *skipped));
  }
  if (imported.assets.size() == assets_before) return {};
  v1::Sequence& sequence = clip.found.sequence;
  sequence.set_wrap(playback.wrap);
  sequence.set_duration_ms(playback.length_ms);
  if (const auto unplaced = rig.AddNodes(clip.driven, sequence)) {
    imported.notes.push_back(fmt::format(
        "its sequence may be displaced, since another scene places {}", Quoted(*unplaced)));
  }
  sequence.mutable_cuts()->Add(clip.cuts.begin(), clip.cuts.end());
  totals.keys += sequence.nodes_size();
  imported.clips.push_back(std::move(clip.found));
  return {};
}

Result<> ReadGodotSpriteFrames(const JsonDocument& sprite_frames, const std::string& folder,
                               const std::string& node, FittingTotals& totals, Imported& imported) {
  for (const JsonDocument& animation : MemberOf(sprite_frames, "animations")) {
    const std::string name(TextOf(animation, "name"));
    const double fps = NumberIn(MemberOf(animation, "speed")).value_or(0);
    const JsonDocument& frames = MemberOf(animation, "frames");
    if (frames.empty()) continue;
    v1::FrameTrack track;
    track.set_wrap(WrapOfLoop(MemberOf(animation, "loop")));
    for (const JsonDocument& entry : frames) {
      // At no speed, the first frame stays.
      const double duration_ms =
          fps == 0 ? 1000 : 1000 * NumberIn(MemberOf(entry, "duration")).value_or(1) / fps;
      if (!std::isfinite(duration_ms) || duration_ms <= 0) {
        return InvalidArgument("{}: speed and duration: must be positive", Quoted(name));
      }
      v1::Frame& frame = *track.add_frames();
      frame.set_index(track.frames_size() - 1);
      frame.set_duration_ms(duration_ms);
      if (fps == 0) break;
    }
    totals.keys += frames.size();
    imported.quantities.push_back(Quantity::kOther);
    v1::Asset& asset = imported.assets.emplace_back();
    asset.set_name(fmt::format("{}/{}", folder, name));
    *asset.mutable_frame_track() = std::move(track);
    SetDrives(node, "frame", asset);
  }
  return {};
}

}  // namespace curvecast
