#include "curvecast/client/formats/import/aseprite/clips_by_tag_name.h"

#include <algorithm>
#include <map>
#include <set>

#include "curvecast/client/formats/import/aseprite/frame_names.h"
#include "curvecast/core/world/assets/name.h"

namespace curvecast {
namespace {

struct NamedFrame {
  int position = 0;
  std::optional<int> number;
};
using NamedFrames = std::vector<NamedFrame>;

// The frames of one sprite or layer, by the index of the tag that they are named after.
struct SheetLayer {
  std::string title;
  std::map<size_t, NamedFrames> frames;
};

// Aseprite lists a sprite's tags by their first frame, and the longer of two first. So the next
// sprite's begin where that order breaks.
std::vector<size_t> SpritesByOrder(const std::vector<TagRange>& tags) {
  std::vector<size_t> sprites(tags.size());
  for (size_t i = 1; i < tags.size(); ++i) {
    const bool restarts = tags[i].from < tags[i - 1].from ||
                          (tags[i].from == tags[i - 1].from && tags[i].to >= tags[i - 1].to);
    sprites[i] = sprites[i - 1] + (restarts ? 1 : 0);
  }
  return sprites;
}

std::vector<SheetLayer> LayersOf(const std::vector<std::string>& names,
                                 const std::vector<TagRange>& tags) {
  std::map<std::string, std::vector<size_t>> namesakes;
  for (size_t i = 0; i < tags.size(); ++i) namesakes[tags[i].name].push_back(i);
  std::vector<SheetLayer> layers;
  std::map<std::string, size_t> layer_of_title;
  // Tags that share a name take turns, each until it has its frames. With tags and layers both
  // split, a turn lasts through all the layers.
  std::map<std::pair<size_t, std::string>, size_t> turns;
  std::map<std::string, size_t> next_turn;
  for (int position = 0; position < std::ssize(names); ++position) {
    const TaggedName name = FindTagIn(names[position], tags);
    if (name.tag.empty()) continue;
    const auto [entry, is_new] = layer_of_title.try_emplace(name.rest.title, layers.size());
    if (is_new) layers.push_back({name.rest.title});
    SheetLayer& layer = layers[entry->second];
    const std::vector<size_t>& choices = namesakes[name.tag];
    const bool is_layer = name.rest.title.ends_with(')');
    size_t& turn = turns
                       .try_emplace({entry->second, name.tag},
                                    is_layer ? 0 : next_turn[name.tag] % choices.size())
                       .first->second;
    if (turn + 1 < choices.size() &&
        std::ssize(layer.frames[choices[turn]]) == tags[choices[turn]].size()) {
      ++turn;
    }
    next_turn[name.tag] = turn + 1;
    layer.frames[choices[turn]].push_back({position, name.rest.number});
  }
  return layers;
}

// Which of the sprite's frames each of a tag's is. Nothing if their numbers do not fit its range.
std::map<int, int> PositionsOfFrames(const NamedFrames& frames, const TagRange& tag) {
  std::map<int, int> positions;
  if (std::ssize(frames) == tag.size()) {
    for (int i = 0; i < tag.size(); ++i) positions[tag.from + i] = frames[i].position;
    return positions;
  }
  // Numbers count from the tag's start or the sprite's, and from 0 or from 1.
  for (const int shift : {tag.from, 0, tag.from - 1, -1}) {
    for (const NamedFrame& frame : frames) {
      const int index = frame.number.value_or(0) + shift;
      if (index >= tag.from && index <= tag.to) positions[index] = frame.position;
    }
    if (positions.size() == frames.size()) break;
    positions.clear();
  }
  return positions;
}

// A name that has a tag's in it by chance, as a sprite's title may, seldom has its frames too.
bool CountsAgree(const std::vector<SheetLayer>& layers, const std::vector<TagRange>& tags,
                 size_t frame_count) {
  std::set<size_t> found;
  size_t named = 0;
  for (const SheetLayer& layer : layers) {
    for (const auto& [tag, frames] : layer.frames) {
      if (std::ssize(frames) != tags[tag].size()) return false;
      found.insert(tag);
      named += frames.size();
    }
  }
  return found.size() == tags.size() || named == frame_count;
}

}  // namespace

bool AreMarkedWithTags(const std::vector<std::string>& frame_names,
                       const std::vector<TagRange>& tags) {
  return std::all_of(frame_names.begin(), frame_names.end(),
                     [&](const std::string& name) { return FindTagIn(name, tags).is_marked; });
}

std::optional<std::vector<SheetClip>> ClipsByTagName(const std::vector<std::string>& frame_names,
                                                     const std::vector<TagRange>& tags,
                                                     std::vector<std::string>& notes) {
  const std::vector<SheetLayer> layers = LayersOf(frame_names, tags);
  if (!AreMarkedWithTags(frame_names, tags) && !CountsAgree(layers, tags, frame_names.size())) {
    return std::nullopt;
  }
  const std::vector<size_t> sprites = SpritesByOrder(tags);
  std::vector<SheetClip> clips;
  std::vector<const SheetLayer*> layer_of_clip;
  std::map<std::string, std::set<const SheetLayer*>> layers_of_name;
  std::vector<bool> is_found(tags.size());
  size_t named = 0;
  for (const SheetLayer& layer : layers) {
    // A frame is named after one tag only, though others may hold it too.
    std::map<size_t, std::map<int, int>> own;
    std::map<size_t, std::map<int, int>> of_sprite;
    for (const auto& [t, frames] : layer.frames) {
      own[t] = PositionsOfFrames(frames, tags[t]);
      of_sprite[sprites[t]].insert(own[t].begin(), own[t].end());
      named += frames.size();
    }
    for (size_t t = 0; t < tags.size(); ++t) {
      SheetClip clip{tags[t].name, t, {}, fmt::format("{}#{}", layer.title, sprites[t])};
      for (int frame = tags[t].from; frame <= tags[t].to; ++frame) {
        const std::map<int, int>& from = own[t].contains(frame) ? own[t] : of_sprite[sprites[t]];
        if (!from.contains(frame)) break;
        clip.positions.push_back(from.at(frame));
      }
      if (std::ssize(clip.positions) < tags[t].size()) {
        if (!layer.frames.contains(t)) continue;
        notes.push_back(fmt::format("skipped the tag {} of {}: its frames are not all in the sheet",
                                    Quoted(tags[t].name), Quoted(layer.title)));
      } else {
        layers_of_name[clip.name].insert(&layer);
        layer_of_clip.push_back(&layer);
        clips.push_back(std::move(clip));
      }
      is_found[t] = true;
    }
  }
  const auto is_shared = [](const auto& entry) { return entry.second.size() > 1; };
  if (std::any_of(layers_of_name.begin(), layers_of_name.end(), is_shared)) {
    for (size_t i = 0; i < clips.size(); ++i)
      clips[i].name.insert(0, layer_of_clip[i]->title + '/');
  }
  for (size_t t = 0; t < tags.size(); ++t) {
    if (is_found[t]) continue;
    notes.push_back(fmt::format("skipped the tag {}: it was not exported", Quoted(tags[t].name)));
  }
  if (named < frame_names.size()) {
    notes.push_back(fmt::format("skipped the frames in no tag: {}", frame_names.size() - named));
  }
  return clips;
}

}  // namespace curvecast
