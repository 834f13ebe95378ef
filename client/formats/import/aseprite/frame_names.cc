#include "curvecast/client/formats/import/aseprite/frame_names.h"

#include "curvecast/client/formats/text/text.h"

namespace curvecast {
namespace {

// Where `tag` is a word of its own in `name`, or npos.
size_t FindWord(const std::string& name, const std::string& tag) {
  const auto is_lower = [](char c) { return c >= 'a' && c <= 'z'; };
  size_t at = name.find(tag);
  for (; at != std::string::npos; at = name.find(tag, at + 1)) {
    const bool starts_word = at == 0 || !is_lower(name[at - 1]) || !is_lower(tag[0]);
    if (starts_word && !is_lower(name[at + tag.size()])) break;
  }
  return at;
}

}  // namespace

NumberedName SplitFrameName(std::string name) {
  constexpr const char* kDigits = "0123456789";
  for (const std::string_view ending : {".aseprite", ".ase", ".png", ".gif"}) {
    if (name.ends_with(ending)) name.erase(name.size() - ending.size());
  }
  const size_t last = name.find_last_of(kDigits);
  if (last == std::string::npos) return {name};
  const size_t first = name.find_last_not_of(kDigits, last) + 1;
  if (last - first >= 9) return {name};
  const int number = std::stoi(name.substr(first, last + 1 - first));
  name.erase(first, last + 1 - first);
  name.resize(name.find_last_not_of(" _-:#.") + 1);
  return {name, number};
}

TaggedName FindTagIn(const std::string& name, const std::vector<TagRange>& tags) {
  TaggedName found;
  size_t start = 0;
  for (const TagRange& tag : tags) {
    const size_t mark =
        name.find('#') == std::string::npos ? std::string::npos : FindWord(name, '#' + tag.name);
    const bool is_marked = mark != std::string::npos;
    if (std::pair(is_marked, tag.name.size()) <= std::pair(found.is_marked, found.tag.size())) {
      continue;
    }
    const size_t at = is_marked ? mark + 1 : FindWord(name, tag.name);
    if (at == std::string::npos) continue;
    found = {tag.name, is_marked};
    start = at;
  }
  if (found.tag.empty()) return found;
  std::string before = name.substr(0, start);
  before.resize(before.find_last_not_of(" _-:#.") + 1);
  const std::string after = name.substr(start + found.tag.size());
  found.rest = SplitFrameName(after);
  if (!found.rest.number && !found.is_marked) {
    found.rest = SplitFrameName(before + after);
  } else {
    found.rest.title = Trim(before + found.rest.title);
  }
  return found;
}

}  // namespace curvecast
