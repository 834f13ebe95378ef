#include "curvecast/client/formats/import/unity/unity.h"

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>
#include <set>

#include "curvecast/client/formats/import/clip_sequences.h"
#include "curvecast/client/formats/import/documents/json_fields.h"
#include "curvecast/client/formats/import/documents/yaml_document.h"
#include "curvecast/client/formats/import/key_times.h"
#include "curvecast/client/formats/import/unity/unity_curves.h"
#include "curvecast/client/formats/text/text.h"
#include "curvecast/core/world/assets/name.h"

namespace curvecast {
namespace {

// m_EditorCurves and m_EulerEditorCurves only repeat these.
constexpr struct CurveList {
  const char* field;
  // Empty where each curve names its own.
  const char* property;
  UnityValues values;
  Quantity quantity;
} kCurveLists[] = {
    {"m_PositionCurves", "position", UnityValues::kPosition, Quantity::kPosition},
    {"m_RotationCurves", "rotation", UnityValues::kQuaternion, Quantity::kOther},
    {"m_EulerCurves", "rotation", UnityValues::kEulerAngles, Quantity::kOther},
    {"m_ScaleCurves", "scale", UnityValues::kScale, Quantity::kScale},
    {"m_FloatCurves", "", UnityValues::kNumber, Quantity::kOther},
};

bool IsLegacy(const JsonDocument& clip) {
  return TextOf(clip, "m_Legacy") == "1" || TextOf(clip, "m_AnimationType") == "1";
}

v1::Wrap::Mode WrapOfClip(const JsonDocument& clip) {
  if (!IsLegacy(clip)) {
    const bool loops = TextOf(MemberOf(clip, "m_AnimationClipSettings"), "m_LoopTime") == "1";
    return loops ? v1::Wrap::LOOP : v1::Wrap::CLAMP;
  }
  const std::string_view mode = TextOf(clip, "m_WrapMode");
  return mode == "2" ? v1::Wrap::LOOP : mode == "4" ? v1::Wrap::PING_PONG : v1::Wrap::CLAMP;
}

Result<UnitySpan> SpanOfClip(const JsonDocument& clip) {
  const JsonDocument& settings = MemberOf(clip, "m_AnimationClipSettings");
  // Unity writes the settings after the curves.
  if (!settings.contains("m_LoopTime") && !IsLegacy(clip)) {
    return InvalidArgument("m_AnimationClipSettings: is missing, so the file may be cut short");
  }
  std::vector<double> seconds;
  for (const char* field : {"m_StartTime", "m_StopTime"}) {
    const Result<double> time = NumberOrZero(settings, field);
    if (!time) return Forward(time);
    if (std::abs(*time) > kLatestKeySeconds) return InvalidArgument("{}: is too large", field);
    seconds.push_back(*time);
  }
  const std::vector<double> ends_ms = KeyTimesMs(seconds);
  if (!IsLegacy(clip) && ends_ms[1] > ends_ms[0])
    return UnitySpan{ends_ms[0], ends_ms[1] - ends_ms[0]};

  // The clip then lasts until its last key.
  UnitySpan span;
  const auto reach = [&](const JsonDocument& keys) {
    const Result<std::vector<double>> times_ms = UnityTimesMs(keys);
    if (times_ms && !times_ms->empty()) span.length_ms = std::max(span.length_ms, times_ms->back());
  };
  for (const CurveList& list : kCurveLists) {
    for (const JsonDocument& entry : MemberOf(clip, list.field)) {
      reach(MemberOf(MemberOf(entry, "curve"), "m_Curve"));
    }
  }
  for (const JsonDocument& entry : MemberOf(clip, "m_PPtrCurves")) reach(MemberOf(entry, "curve"));
  reach(MemberOf(clip, "m_Events"));
  return span;
}

// Takes `prefix` off a property that is one of its axes, which leaves ".x", ".y" or ".z".
std::optional<std::string> AxisAfter(std::string_view prefix, std::string_view property) {
  if (!property.starts_with(prefix)) return std::nullopt;
  property.remove_prefix(prefix.size());
  if (property != ".x" && property != ".y" && property != ".z") return std::nullopt;
  return std::string(property);
}

// What a sequence calls the property.
std::string SequencePropertyOfUnity(const std::string& property) {
  if (const auto axis = AxisAfter("position", property)) return "translation" + *axis;
  if (const auto axis = AxisAfter("m_LocalScale", property)) return "scale" + *axis;
  return property == "position" ? "translation" : property;
}

class UnityClipReader {
 public:
  UnityClipReader(const JsonDocument& clip, UnitySpan span, std::string folder, Imported& imported,
                  FittingTotals& totals)
      : clip_(clip),
        span_(span),
        wrap_(WrapOfClip(clip)),
        folder_(std::move(folder)),
        imported_(imported),
        totals_(totals) {}

  Result<> Read() {
    for (const CurveList& list : kCurveLists) {
      for (const JsonDocument& entry : MemberOf(clip_, list.field)) {
        if (const Result<> read = ReadCurve(list, entry); !read) {
          return Forward(read, LabelOf(list.field, entry));
        }
      }
    }
    for (const JsonDocument& entry : MemberOf(clip_, "m_PPtrCurves")) {
      if (const Result<> read = ReadSprites(entry); !read) {
        return Forward(read, LabelOf("m_PPtrCurves", entry));
      }
    }
    if (const size_t count = MemberOf(clip_, "m_CompressedRotationCurves").size(); count > 0) {
      imported_.notes.push_back(fmt::format(
          "skipped the compressed rotation curves: {}; turn off Anim. Compression", count));
    }
    const Result<> events = ReadEvents(MemberOf(clip_, "m_Events"));
    if (!events) return Forward(events, "m_Events");
    if (!found_.played.empty() || !found_.sequence.markers().empty()) AddClip();
    return {};
  }

 private:
  // A clip gives only the paths of its nodes, and not where they rest.
  void AddClip() {
    v1::Sequence& sequence = found_.sequence;
    sequence.set_wrap(wrap_);
    sequence.set_duration_ms(span_.length_ms);
    for (const auto& [path, parent] : parents_) {
      v1::SequenceNode& node = *sequence.add_nodes();
      node.set_name(BindingText(path));
      if (!path.empty()) node.set_parent(BindingText(parent));
      if (cameras_.contains(path)) node.mutable_camera();
    }
    found_.name = folder_;
    imported_.clips.push_back(std::move(found_));
  }

  // Says what the newest asset drives, and plays it, or else the same in radians.
  void Bind(const JsonDocument& entry, const std::string& property) {
    const std::string_view path = TextOf(entry, "path");
    // Two components of one object may each have a property of this name.
    const std::string usual = SequencePropertyOfUnity(property);
    std::string own = usual;
    for (int number = 2; !bound_.emplace(path, own).second; ++number)
      own = fmt::format("{}_{}", usual, number);
    SetDrives(path, own, imported_.assets.back());
    const auto add_radians = [&](const std::string& name, const std::string& drives, double sign) {
      AddInRadians(folder_ + '/' + NameOf(entry, name), drives, sign, imported_);
    };
    if (imported_.assets.back().has_track()) {
      if (const auto axis = AxisAfter("localEulerAnglesRaw", property))
        add_radians("rotation_radians" + *axis, "euler" + *axis, *axis == ".z" ? 1 : -1);
      if (property == "field of view") {
        add_radians("fov_radians", "fov", 1);
        cameras_.insert(path);
      }
    }
    found_.played.push_back(imported_.assets.size() - 1);
    for (std::string_view node = path;;) {
      const size_t slash = node.rfind('/');
      const std::string_view parent = node.substr(0, slash == std::string_view::npos ? 0 : slash);
      if (!parents_.emplace(node, parent).second) break;
      node = parent;
    }
  }

  static std::string LabelOf(std::string_view field, const JsonDocument& entry) {
    return fmt::format("{}: {}", field, Quoted(NameOf(entry, TextOf(entry, "attribute"))));
  }

  static std::string NameOf(const JsonDocument& entry, std::string_view property) {
    const std::string_view path = TextOf(entry, "path");
    return fmt::format("{}{}{}", path.empty() ? "root" : path, property.empty() ? "" : "/",
                       property);
  }

  v1::Asset& Add(const std::string& name, Quantity quantity) {
    imported_.quantities.push_back(quantity);
    imported_.assets.emplace_back().set_name(folder_ + '/' + name);
    return imported_.assets.back();
  }

  Result<> ReadCurve(const CurveList& list, const JsonDocument& entry) {
    std::string property(*list.property != 0 ? list.property : TextOf(entry, "attribute"));
    // A RectTransform's position comes as a curve for each axis.
    constexpr std::string_view kOfPosition = "m_LocalPosition";
    if (property.starts_with(kOfPosition)) property.replace(0, kOfPosition.size(), "position");
    const bool is_depth = TextOf(entry, "attribute") == "m_LocalPosition.z";
    const JsonDocument& curve = MemberOf(entry, "curve");
    Result<v1::Track> track =
        ReadUnityCurve(curve, is_depth ? UnityValues::kDepth : list.values, span_, totals_);
    if (!track) return Forward(track);
    if (track->keys().empty()) return {};
    for (const char* field : {"m_PreInfinity", "m_PostInfinity"}) {
      if (IndexOf(curve, field).value_or(2) == 2) continue;
      imported_.notes.push_back(fmt::format("{}: {} is not applied, so its end key holds",
                                            LabelOf(list.field, entry), field));
    }
    track->set_wrap(wrap_);
    *Add(NameOf(entry, property), list.quantity).mutable_track() = std::move(*track);
    Bind(entry, property);
    return {};
  }

  Result<> ReadSprites(const JsonDocument& entry) {
    // A key at a loop's very end is never seen, unless it is all there is.
    const bool shows_end = wrap_ != v1::Wrap::LOOP || span_.length_ms == 0;
    const double rate = std::max(1.0, NumberOrZero(clip_, "m_SampleRate").value_or(0));
    Result<v1::FrameTrack> track =
        ReadUnityObjectKeys(MemberOf(entry, "curve"), span_, shows_end ? 1000 / rate : 0);
    if (!track) return Forward(track);
    if (track->frames().empty()) return {};
    track->set_wrap(wrap_);
    *Add(NameOf(entry, TextOf(entry, "attribute")), Quantity::kOther).mutable_frame_track() =
        std::move(*track);
    const std::string attribute(TextOf(entry, "attribute"));
    Bind(entry, attribute == "m_Sprite" ? "frame" : attribute);
    return {};
  }

  Result<> ReadEvents(const JsonDocument& events) {
    const Result<std::vector<double>> times_ms = UnityTimesMs(events);
    if (!times_ms) return Forward(times_ms);
    std::vector<v1::Marker> markers;
    for (const JsonDocument& event : events) {
      const double time_ms = (*times_ms)[markers.size()] - span_.start_ms;
      markers.emplace_back().set_time_ms(time_ms);
      markers.back().set_name(std::string(TextOf(event, "functionName")));
    }
    v1::Track track = TrackOfMarkers(markers, span_.length_ms);
    track.set_wrap(wrap_);
    track.mutable_drives()->set_property("events");
    *found_.sequence.mutable_markers() = track.markers();
    if (!track.markers().empty()) *Add("events", Quantity::kOther).mutable_track() = track;
    return {};
  }

  const JsonDocument& clip_;
  UnitySpan span_;
  v1::Wrap::Mode wrap_;
  std::string folder_;
  Imported& imported_;
  FittingTotals& totals_;
  ImportedClip found_;
  // The parent of each node, by their paths.
  std::map<std::string_view, std::string_view> parents_;
  std::set<std::string_view> cameras_;
  // The paths and properties that are driven.
  std::set<std::pair<std::string_view, std::string>> bound_;
};

struct ClipText {
  std::string_view text;
  int line = 0;
};

// Unity declares its tags once for all the documents of a file, which YAML does not allow. So each
// is parsed without the line that starts it.
std::vector<ClipText> ClipTextsOf(std::string_view text) {
  std::vector<ClipText> clips;
  for (int line = 1; !text.empty(); ++line) {
    if (TakeLine(text).starts_with("--- !u!74 ")) {
      clips.push_back({text.substr(0, text.find("\n--- ")), line + 1});
    }
  }
  return clips;
}

}  // namespace

Result<Imported> ReadUnityClips(std::string_view text) {
  const std::vector<ClipText> clips = ClipTextsOf(text);
  if (clips.empty()) {
    return Fail(kNotAnAssetFile, "this is YAML, but holds no AnimationClip of Unity's");
  }
  Imported imported;
  FittingTotals totals;
  for (const ClipText& clip_text : clips) {
    const Result<JsonDocument> document = ParseYaml(clip_text.text, clip_text.line);
    if (!document) return Forward(document);
    const JsonDocument& clip = MemberOf(*document, "AnimationClip");
    const std::string name(TextOf(clip, "m_Name"));
    const std::string label = fmt::format("line {}: clip {}", clip_text.line, Quoted(name));
    const Result<UnitySpan> span = SpanOfClip(clip);
    if (!span) return Forward(span, label);
    const size_t clips_before = imported.clips.size();
    const Result<> read =
        UnityClipReader(clip, *span, clips.size() > 1 ? name : "", imported, totals).Read();
    if (!read) return Forward(read, label);
    if (imported.clips.size() > clips_before) imported.clips.back().line = clip_text.line;
    imported.lines.resize(imported.assets.size(), clip_text.line);
  }
  totals.AddNote(imported.notes);
  return imported;
}

}  // namespace curvecast
