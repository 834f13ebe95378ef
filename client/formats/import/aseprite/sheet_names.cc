#include "curvecast/client/formats/import/aseprite/sheet_names.h"

#include <algorithm>
#include <map>
#include <optional>

#include "curvecast/client/formats/import/aseprite/clips_by_tag_name.h"
#include "curvecast/client/formats/import/aseprite/frame_names.h"
#include "curvecast/client/formats/text/text.h"
#include "curvecast/core/world/assets/name.h"

namespace curvecast {
namespace {

using Names = std::vector<std::string>;
using Tags = std::vector<TagRange>;
using Clips = std::vector<SheetClip>;

constexpr size_t kMostPositions = 1'000'000;

// A run of frames with one title and rising numbers.
struct Sprite {
  std::string title;
  std::map<int, int> position_of_number;
};

std::vector<Sprite> SpritesOf(const Names& names) {
  std::vector<Sprite> sprites;
  for (int position = 0; position < std::ssize(names); ++position) {
    const NumberedName name = SplitFrameName(names[position]);
    const int number = name.number.value_or(0);
    if (sprites.empty() || sprites.back().title != name.title ||
        sprites.back().position_of_number.rbegin()->first >= number) {
      sprites.push_back({name.title});
    }
    sprites.back().position_of_number[number] = position;
  }
  return sprites;
}

// The first frame's number, if the others count on from it.
std::optional<int> StartOfCount(const Names& names) {
  const std::optional<int> start = SplitFrameName(names[0]).number;
  for (int i = 0; start && i < std::ssize(names); ++i) {
    if (SplitFrameName(names[i]).number != *start + i) return std::nullopt;
  }
  return start;
}

// For frames of which none is numbered 0: whether the names count from 1, or frame 0 was left out,
// as an empty one may be. Aseprite's own names end in the file's ending, and count from 0.
bool CountsFromOne(const Names& names, const Tags& tags) {
  int highest = 0;
  for (const std::string& name : names)
    highest = std::max(highest, SplitFrameName(name).number.value_or(0));
  int first_tagged = highest;
  int last_tagged = 0;
  for (const TagRange& tag : tags) {
    first_tagged = std::min(first_tagged, tag.from);
    last_tagged = std::max(last_tagged, tag.to);
  }
  if (SplitFrameName(names[0]).number != 1 || last_tagged >= highest) return false;
  const bool are_default = names[0].ends_with(".ase") || names[0].ends_with(".aseprite");
  return !are_default || (first_tagged == 0 && last_tagged + 1 == highest);
}

// The frames of each tag name, where a frame belongs to the longest that its own name holds.
std::map<std::string, std::vector<int>> FramesByTagName(const Names& names, const Tags& tags) {
  std::map<std::string, std::vector<int>> frames;
  for (int position = 0; position < std::ssize(names); ++position) {
    const std::string tag = FindTagIn(names[position], tags).tag;
    if (!tag.empty()) frames[tag].push_back(position);
  }
  return frames;
}

// Whether the frames are named after tags, and lie just where those tags say.
bool TagNamesAgree(const Names& names, const Tags& tags) {
  std::vector<bool> is_covered(names.size());
  const auto frames = FramesByTagName(names, tags);
  for (const TagRange& tag : tags) {
    const auto found = frames.find(tag.name);
    if (found == frames.end()) continue;
    for (const int position : found->second) {
      if (position >= tag.from && position <= tag.to) is_covered[position] = true;
    }
  }
  const auto is_explained = [&](const TagRange& tag) {
    return tag.to < std::ssize(names) &&
           std::all_of(is_covered.begin() + tag.from, is_covered.begin() + tag.to + 1,
                       [](bool covered) { return covered; });
  };
  size_t mentions = 0;
  for (const auto& entry : frames) mentions += entry.second.size();
  return !tags.empty() && std::all_of(tags.begin(), tags.end(), is_explained) &&
         std::count(is_covered.begin(), is_covered.end(), true) == static_cast<ptrdiff_t>(mentions);
}

// A sprite's tags are listed by their first frame, so the next sprite's begin where that falls.
std::vector<size_t> SpriteOfEachTag(const Tags& tags, bool also_on_a_tie) {
  std::vector<size_t> owners(tags.size());
  for (size_t i = 1; i < tags.size(); ++i) {
    const bool restarts = tags[i].from < tags[i - 1].from + (also_on_a_tie ? 1 : 0);
    owners[i] = owners[i - 1] + (restarts ? 1 : 0);
  }
  return owners;
}

// Split layers are titled "sprite (layer)".
bool AreLayersOfOneSprite(const std::vector<Sprite>& sprites) {
  const std::string start = sprites[0].title.substr(0, sprites[0].title.find('(')) + '(';
  return sprites.size() == 1 || std::all_of(sprites.begin(), sprites.end(), [&](const Sprite& s) {
           return s.title.starts_with(start);
         });
}

// Aseprite numbers the frames of an exported tag from 0, and still lists all the sprite's tags. If
// those run past the sheet's end, returns the ones that are just as long as the sheet.
std::vector<size_t> TagsOfSheetsLength(const std::vector<Sprite>& layers, const Tags& tags) {
  const int count = static_cast<int>(layers[0].position_of_number.size());
  const auto counts_from_zero = [&](const Sprite& layer) {
    const std::map<int, int>& numbers = layer.position_of_number;
    return std::ssize(numbers) == count && numbers.rbegin()->first == count - 1;
  };
  const auto runs_past = [&](const TagRange& tag) { return tag.to >= count; };
  std::vector<size_t> found;
  if (!std::all_of(layers.begin(), layers.end(), counts_from_zero) ||
      std::none_of(tags.begin(), tags.end(), runs_past)) {
    return found;
  }
  for (size_t t = 0; t < tags.size(); ++t) {
    if (tags[t].size() == count) found.push_back(t);
  }
  return found;
}

Result<Clips> ClipsOfOnlyTag(const std::vector<Sprite>& layers, const Tags& tags,
                             const std::vector<size_t>& candidates, Names& notes) {
  const std::string& name = tags[candidates[0]].name;
  if (candidates.size() > 1) {
    return InvalidArgument(
        "the sheet seems to hold one tag, which could be {} or {}; put {{tag}} in the format of "
        "the names",
        Quoted(name), Quoted(tags[candidates[1]].name));
  }
  notes.push_back(
      fmt::format("the sheet is taken for the tag {}, which alone has its length", Quoted(name)));
  Clips clips;
  for (const Sprite& layer : layers) {
    clips.push_back({layers.size() == 1 ? name : layer.title + '/' + name, candidates[0]});
    for (const auto& entry : layer.position_of_number)
      clips.back().positions.push_back(entry.second);
  }
  return clips;
}

Result<Clips> ClipsBySprite(const Names& names, const Tags& tags, Names& notes) {
  const std::vector<Sprite> sprites = SpritesOf(names);
  const bool share_tags = AreLayersOfOneSprite(sprites);
  if (const std::vector<size_t> only = TagsOfSheetsLength(sprites, tags);
      share_tags && !only.empty()) {
    return ClipsOfOnlyTag(sprites, tags, only, notes);
  }
  std::vector<size_t> owners = SpriteOfEachTag(tags, false);
  if (owners.back() + 1 != sprites.size()) owners = SpriteOfEachTag(tags, true);
  if (!share_tags && owners.back() + 1 != sprites.size()) {
    return InvalidArgument(
        "the frames' names do not tell which of the {} sprites each tag belongs to; export a sheet "
        "for each sprite, or put {{tag}} in the format of the names",
        sprites.size());
  }
  const auto has_zero = [](const Sprite& sprite) { return sprite.position_of_number.contains(0); };
  const int base =
      std::none_of(sprites.begin(), sprites.end(), has_zero) && CountsFromOne(names, tags) ? 1 : 0;
  if (base == 1) notes.emplace_back("the numbers in the frames' names are taken to count from 1");
  Clips clips;
  size_t total = 0;
  for (size_t s = 0; s < sprites.size(); ++s) {
    const std::map<int, int>& positions = sprites[s].position_of_number;
    for (size_t t = 0; t < tags.size(); ++t) {
      if (!share_tags && owners[t] != s) continue;
      SheetClip clip{sprites.size() == 1 ? tags[t].name : sprites[s].title + '/' + tags[t].name,
                     t,
                     {},
                     std::to_string(s)};
      int frame = tags[t].from;
      for (; frame <= tags[t].to && positions.contains(frame + base); ++frame) {
        clip.positions.push_back(positions.at(frame + base));
      }
      total += clip.positions.size() + 1;
      if (total > kMostPositions) return InvalidArgument("the tags have over a million frames");
      if (frame > tags[t].to) {
        clips.push_back(std::move(clip));
      } else {
        notes.push_back(fmt::format("skipped the tag {}: its frame {} is not in the sheet",
                                    Quoted(clip.name), frame));
      }
    }
  }
  return clips;
}

}  // namespace

std::string DoubtAboutSheet(const Names& frame_names, const Tags& tags) {
  if (frame_names.size() < 2 || TagNamesAgree(frame_names, tags)) return {};
  int last_tagged = 0;
  for (const TagRange& tag : tags) last_tagged = std::max(last_tagged, tag.to);
  const std::vector<Sprite> sprites = SpritesOf(frame_names);

  if (const std::optional<int> start = StartOfCount(frame_names)) {
    // "slime1" and "slime2" may be two sprites of one frame each.
    const bool may_be_stills = *start > 0 && tags.size() == frame_names.size() && last_tagged == 0;
    if (may_be_stills) return "every frame has a tag, and every tag says frame 0";
    if (*start == 0 || *start > last_tagged || CountsFromOne(frame_names, tags)) return {};
    return fmt::format("the first frame is {}, so some may be left out", Quoted(frame_names[0]));
  }
  if (sprites.size() == 1) {
    return tags.empty() ? "" : "the numbers in the frames' names have gaps, so some are left out";
  }
  // No sprite of one frame has a tag beyond frame 0, so such names tell nothing.
  if (sprites.size() == frame_names.size() && last_tagged > 0) {
    return SpriteOfEachTag(tags, false).back() == 0 ? "" : "the tags start again from the top";
  }
  return fmt::format("the frames {} and {} seem to be of different sprites or layers",
                     Quoted(frame_names[0]),
                     Quoted(frame_names[sprites[1].position_of_number.begin()->second]));
}

bool IsOneSprite(const Names& frame_names) { return SpritesOf(frame_names).size() == 1; }

Result<Clips> ClipsByName(const Names& frame_names, const Tags& tags, Names& notes) {
  if (tags.empty()) {
    const std::vector<Sprite> sprites = SpritesOf(frame_names);
    Clips clips;
    for (const Sprite& sprite : sprites) {
      SheetClip& clip = clips.emplace_back();
      if (sprites.size() > 1) clip.name = sprite.title;
      for (const auto& entry : sprite.position_of_number) clip.positions.push_back(entry.second);
    }
    return clips;
  }
  std::optional<Clips> clips = ClipsByTagName(frame_names, tags, notes);
  if (!clips) return ClipsBySprite(frame_names, tags, notes);
  return std::move(*clips);
}

}  // namespace curvecast
