#include "curvecast/client/formats/import/aseprite/aseprite.h"

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>
#include <numeric>

#include "curvecast/client/formats/import/aseprite/clips_by_tag_name.h"
#include "curvecast/client/formats/import/aseprite/sheet_names.h"
#include "curvecast/client/formats/import/aseprite/tag_playback.h"
#include "curvecast/client/formats/import/documents/json_fields.h"
#include "curvecast/client/formats/text/text.h"
#include "curvecast/core/internal/meter.h"
#include "curvecast/core/world/assets/name.h"

namespace curvecast {
namespace {

using Notes = std::vector<std::string>;

// In all the tracks of a file, with repeats unrolled.
constexpr size_t kMostFrames = 1'000'000;

struct Sheet {
  std::vector<std::string> frame_names;
  std::vector<double> durations_ms;
  std::vector<TagRange> tags;
  // One for each tag.
  std::vector<PlayedTag> playbacks;
  // Aseprite writes one when it leaves out empty frames, and then moves the ranges to match.
  bool has_empty_tag = false;
};

Result<> ReadFrames(const JsonDocument& frames, Sheet& sheet) {
  const auto is_timed = [](const JsonDocument& frame) {
    return frame.contains("duration") && (frame.contains("frame") || frame.contains("filename"));
  };
  if (std::none_of(frames.begin(), frames.end(), is_timed)) {
    return Fail(kNotAnAssetFile, "frames: none has a duration, so this is not an Aseprite sheet");
  }
  for (auto frame = frames.begin(); frame != frames.end(); ++frame) {
    const std::string name =
        frames.is_object() ? frame.key() : std::string(TextOf(*frame, "filename"));
    const JsonDocument& duration = MemberOf(*frame, "duration");
    const double duration_ms = NumberIn(duration).value_or(0);
    if (duration_ms <= 0) {
      return InvalidArgument("frames[{}] ({}): duration: must be a positive number, got {}",
                             sheet.frame_names.size(), Quoted(name), Shown(duration));
    }
    sheet.frame_names.push_back(name);
    sheet.durations_ms.push_back(duration_ms);
  }
  return {};
}

Result<> ReadTag(const JsonDocument& tag, Sheet& sheet, Notes& notes) {
  const std::string name(TextOf(tag, "name"));
  const std::optional<double> first = NumberIn(MemberOf(tag, "from"));
  if (const std::optional<double> last = NumberIn(MemberOf(tag, "to"));
      first && last && *last < *first) {
    notes.push_back(fmt::format("skipped the tag {}: it has no frames", Quoted(name)));
    sheet.has_empty_tag = true;
    return {};
  }
  const Result<int> from = IndexOf(tag, "from");
  if (!from) return Forward(from);
  const Result<int> to = IndexOf(tag, "to");
  if (!to) return Forward(to);
  const Result<int> passes = MemberOf(tag, "repeat").is_null() ? 0 : IndexOf(tag, "repeat");
  if (!passes) return Forward(passes);

  const std::string direction = Lower(TextOf(tag, "direction"));
  const PlayedTag playback{*from, *to, direction == "reverse" || direction == "pingpong_reverse",
                           direction == "pingpong" || direction == "pingpong_reverse", *passes};
  if (!playback.is_reversed && !playback.is_ping_pong && !direction.empty() &&
      direction != "forward") {
    notes.push_back(fmt::format("tag {}: the unknown direction {} is taken as forward",
                                Quoted(name), Quoted(direction)));
  }
  sheet.tags.push_back({Trim(name).empty() ? "tag" : name, *from, *to});
  sheet.playbacks.push_back(playback);
  return {};
}

Result<> ReadTags(const JsonDocument& tags, Sheet& sheet, Notes& notes) {
  if (!tags.is_null() && !tags.is_array()) {
    return InvalidArgument("meta.frameTags: must be a list, got {}", Shown(tags));
  }
  for (size_t i = 0; i < tags.size(); ++i) {
    const JsonDocument& tag = tags[i];
    if (const Result<> read = ReadTag(tag, sheet, notes); !read) {
      return Forward(read, fmt::format("meta.frameTags[{}] ({})", i, Quoted(TextOf(tag, "name"))));
    }
  }
  return {};
}

Result<std::vector<SheetClip>> ClipsByPosition(const Sheet& sheet) {
  const int count = static_cast<int>(sheet.frame_names.size());
  const std::vector<TagRange> whole = {{"", 0, count - 1}};
  std::vector<SheetClip> clips;
  size_t total = 0;
  for (const TagRange& tag : sheet.tags.empty() ? whole : sheet.tags) {
    if (tag.to >= count) {
      return InvalidArgument(
          "tag {}: runs to frame {}, but the sheet ends at {}; export every frame, or use "
          "--tag-frames=name to go by the frames' names",
          Quoted(tag.name), tag.to, count - 1);
    }
    std::vector<int> positions(tag.to - tag.from + 1);
    total += positions.size();
    internal::Hold(positions.size() * 2 * sizeof(v1::Frame));
    if (total > kMostFrames) return InvalidArgument("the tags have over {} frames", kMostFrames);
    std::iota(positions.begin(), positions.end(), tag.from);
    clips.push_back({tag.name, clips.size(), std::move(positions)});
  }
  return clips;
}

Result<std::vector<SheetClip>> FindClips(const Sheet& sheet, TagFrames way, Notes& notes) {
  if (way == TagFrames::kByPosition) return ClipsByPosition(sheet);
  if (AreMarkedWithTags(sheet.frame_names, sheet.tags)) {
    return ClipsByName(sheet.frame_names, sheet.tags, notes);
  }
  if (sheet.has_empty_tag && IsOneSprite(sheet.frame_names)) {
    if (auto clips = ClipsByPosition(sheet)) return clips;
  }
  const std::string doubt = DoubtAboutSheet(sheet.frame_names, sheet.tags);
  // One flag serves a whole folder, so it must not upset the plain sheets in it.
  if (doubt.empty()) {
    auto clips = ClipsByPosition(sheet);
    if (clips || way != TagFrames::kByName) return clips;
  }
  if (way == TagFrames::kByName) return ClipsByName(sheet.frame_names, sheet.tags, notes);
  if (sheet.tags.empty()) {
    notes.push_back(doubt + ", but make one track; --tag-frames=name makes one for each");
    return ClipsByPosition(sheet);
  }
  return InvalidArgument(
      "{}, and then a tag's range is not its place in the sheet; use --tag-frames=name to find "
      "each tag's frames by their names, or --tag-frames=position if this is one whole sprite",
      doubt);
}

Result<v1::FrameTrack> TrackOf(const SheetClip& clip, std::span<const PlayedTag> of_its_sprite,
                               const Sheet& sheet, size_t& budget) {
  const PlayedTag tag = sheet.tags.empty()
                            ? PlayedTag{.to = static_cast<int>(clip.positions.size()) - 1}
                            : sheet.playbacks[clip.tag];
  const Result<TagFramesInOrder> played = PlayTag(tag, of_its_sprite, budget);
  if (!played) return Forward(played);
  v1::FrameTrack track;
  track.set_wrap(played->wrap);
  for (const int index : played->frames) {
    const int position = clip.positions[index - tag.from];
    v1::Frame& frame = *track.add_frames();
    frame.set_index(position);
    frame.set_duration_ms(sheet.durations_ms[position]);
  }
  return track;
}

}  // namespace

Result<Imported> ReadAseprite(const JsonDocument& sheet, const FilePath& /*path*/,
                              const ImportOptions& options) {
  Imported imported;
  Sheet content;
  const JsonDocument& meta = MemberOf(sheet, "meta");
  if (auto read = ReadFrames(MemberOf(sheet, "frames"), content); !read) return Forward(read);
  if (auto read = ReadTags(MemberOf(meta, "frameTags"), content, imported.notes); !read) {
    return Forward(read);
  }
  auto clips = FindClips(content, options.tag_frames, imported.notes);
  if (!clips) return Forward(clips);

  std::map<std::string, std::vector<PlayedTag>> special_tags;
  for (const SheetClip& clip : *clips) {
    if (content.tags.empty() || !content.playbacks[clip.tag].IsSpecial()) continue;
    special_tags[clip.sprite].push_back(content.playbacks[clip.tag]);
  }
  size_t budget = 2 * kMostFrames;
  for (const SheetClip& clip : *clips) {
    Result<v1::FrameTrack> track = TrackOf(clip, special_tags[clip.sprite], content, budget);
    if (!track) return Forward(track, "tag " + Quoted(clip.name));
    v1::Asset& asset = imported.assets.emplace_back();
    asset.set_name(clip.name);
    *asset.mutable_frame_track() = std::move(*track);
  }
  if (const size_t slices = MemberOf(meta, "slices").size(); slices > 0) {
    imported.notes.push_back(fmt::format("skipped the slices: {}", slices));
  }
  return imported;
}

}  // namespace curvecast
