#include "curvecast/client/formats/waypoint_columns.h"

#include <algorithm>
#include <map>
#include <string_view>

#include "curvecast/client/formats/text.h"
#include "curvecast/core/world/name.h"

namespace curvecast {
namespace {

using Role = WaypointColumns::Role;
using enum WaypointColumns::Role;

// Lists of words, each between spaces.
constexpr std::string_view kPlainWords =
    " p pos position coord coords coordinate coordinates koordinate point points pt loc location "
    "translation translate axis value waypoint wp pose field in of the ";
// Qualifiers that pick the path itself where a table also has its edges, normals or velocity.
constexpr std::string_view kPathWords =
    " center centre centerline centreline c ref reference world global map path track ";
constexpr std::string_view kNotPathWords =
    " v vel velocity speed a acc accel acceleration d delta n normal normvec dir direction tangent "
    "rot rotation orientation q quat angle scale gyro mps ";
constexpr std::string_view kWidthWords = " w width widths tr track road lane half breite ";

bool IsIn(std::string_view list, std::string_view word) {
  return list.find(fmt::format(" {} ", word)) != std::string_view::npos;
}

// The usual symbol of the unit of length that `word` names, or nothing.
std::string_view UnitOf(std::string_view word) {
  constexpr std::pair<std::string_view, std::string_view> kUnits[] = {
      {"m", " m meter meters metre metres "},
      {"mm", " mm "},
      {"cm", " cm "},
      {"km", " km "},
      {"ft", " ft feet foot "},
      {"px", " px pixel pixels "}};
  for (const auto& [symbol, words] : kUnits) {
    if (IsIn(words, word)) return symbol;
  }
  return {};
}

// The words of a name in lower case. "posX", "POSX" and "pos_x" all give pos and x.
std::vector<std::string> WordsOf(std::string_view name) {
  std::vector<std::string> words(1);
  bool after_lower = false;
  for (const char c : name.substr(0, 200)) {
    const bool is_upper = c >= 'A' && c <= 'Z';
    const bool is_lower = c >= 'a' && c <= 'z';
    const bool in_word = is_upper || is_lower || IsDigit(c) || (c & 0x80) != 0;
    if (!in_word || (is_upper && after_lower)) words.emplace_back();
    if (in_word) words.back() += Lower({&c, 1});
    after_lower = is_lower;
  }
  std::erase(words, "");

  std::vector<std::string> parts;
  for (const std::string& word : words) {
    size_t cut = 0;
    const auto is_qualifier = [](std::string_view part) {
      return IsIn(kPlainWords, part) || IsIn(kPathWords, part) || part == "width";
    };
    // After another word, "px" is the unit.
    const bool is_unit = !parts.empty() && !UnitOf(word).empty();
    for (const std::string_view core : {"x", "y", "z", "left", "right"}) {
      if (is_unit || word.size() <= core.size()) continue;
      const size_t rest = word.size() - core.size();
      const std::string tail = word.substr(core.size());
      if (word.starts_with(core) && (is_qualifier(tail) || tail == "m")) cut = core.size();
      if (word.ends_with(core) && is_qualifier(word.substr(0, rest))) cut = rest;
    }
    if (cut > 0) parts.push_back(word.substr(0, cut));
    parts.push_back(word.substr(cut));
  }
  return parts;
}

struct Meaning {
  std::optional<Role> role;
  // The words that tell "inner_x" from "outer_x". Empty for a plain name.
  std::string qualifier;
  std::string_view unit;
};

std::optional<Role> WidthRole(const std::vector<std::string>& words) {
  Role role = kWidth;
  bool says_width = false;
  bool says_half = false;
  for (const std::string& word : words) {
    says_width = says_width || word.starts_with("width") || (word == "w" && words.size() > 1);
    says_half = says_half || word == "half";
    if (IsIn(" left l ", word)) {
      role = kWidthLeft;
    } else if (IsIn(" right r ", word)) {
      role = kWidthRight;
    } else if (!IsIn(kWidthWords, word)) {
      return std::nullopt;
    }
  }
  if (!says_width || (says_half && role == kWidth)) return std::nullopt;
  return role;
}

Meaning MeaningOf(std::string_view name) {
  Meaning meaning;
  std::vector<std::string> words;
  for (std::string& word : WordsOf(name)) {
    if (const std::string_view unit = UnitOf(word); !unit.empty()) {
      meaning.unit = unit;
    } else if (!IsIn(kPlainWords, word)) {
      words.push_back(std::move(word));
    }
  }
  meaning.role = WidthRole(words);
  if (meaning.role) return meaning;
  for (const std::string& word : words) {
    if (IsIn(kNotPathWords, word)) return {};
    if (IsIn(" x y z ", word)) {
      if (meaning.role) return {};
      meaning.role = static_cast<Role>(word[0] - 'x');
    } else if (words.size() == 1 && IsIn(" east easting north northing ", word)) {
      meaning.role = word[0] == 'e' ? kX : kY;
      meaning.qualifier = "compass";
    } else if (!IsIn(" east easting north northing up height ", word)) {
      meaning.qualifier += (meaning.qualifier.empty() ? "" : " ") + word;
    }
  }
  return meaning;
}

bool IsGeographic(const std::string& name) {
  const std::vector<std::string> words = WordsOf(name);
  return std::any_of(words.begin(), words.end(), [](const std::string& word) {
    return IsIn(" lat latitude lon lng long longitude ", word);
  });
}

// The qualifier of the x and y that make the path.
Result<std::string> PickCoordinates(const std::vector<Meaning>& meanings) {
  std::map<std::string, unsigned> axes;
  for (const Meaning& meaning : meanings) {
    if (meaning.role && *meaning.role <= kY) axes[meaning.qualifier] |= 1U << *meaning.role;
  }
  std::erase_if(axes, [](const auto& pair) { return pair.second != (1U << kX | 1U << kY); });
  if (axes.empty()) return InvalidArgument("no columns are named x and y");
  if (axes.size() == 1 || axes.contains("")) return axes.begin()->first;
  std::erase_if(axes, [](const auto& pair) { return !IsIn(kPathWords, pair.first); });
  if (axes.size() == 1) return axes.begin()->first;
  return InvalidArgument("several pairs of columns could be x and y");
}

}  // namespace

bool NamesCoordinates(const std::vector<std::string>& names) {
  const auto is_coordinate = [](const std::string& name) {
    const Meaning meaning = MeaningOf(name);
    // More words than a qualifier has make a sentence.
    const bool is_short = std::count(meaning.qualifier.begin(), meaning.qualifier.end(), ' ') < 3;
    return (meaning.role && *meaning.role <= kZ && is_short) || IsGeographic(name);
  };
  return std::count_if(names.begin(), names.end(), is_coordinate) >= 2;
}

Result<WaypointColumns> MatchColumns(const std::vector<std::string>& names) {
  std::vector<Meaning> meanings(names.size());
  std::transform(names.begin(), names.end(), meanings.begin(), MeaningOf);
  const Result<std::string> qualifier = PickCoordinates(meanings);
  if (!qualifier && std::count_if(names.begin(), names.end(), IsGeographic) >= 2) {
    return InvalidArgument("latitude and longitude are angles, so project them onto a plane first");
  }
  if (!qualifier) return Forward(qualifier);

  WaypointColumns columns;
  std::optional<size_t> with_unit;
  for (size_t i = 0; i < names.size(); ++i) {
    const Meaning& meaning = meanings[i];
    if (!meaning.role) continue;
    const bool is_plain_z = meaning.role == kZ && meaning.qualifier.empty();
    if (*meaning.role <= kZ && meaning.qualifier != *qualifier && !is_plain_z) continue;
    std::optional<size_t>& column = columns.of[*meaning.role];
    if (column) {
      return InvalidArgument("both {} and {} could be {}", Quoted(names[*column]), Quoted(names[i]),
                             WaypointColumns::kNames[*meaning.role]);
    }
    column = i;
    if (meaning.unit.empty()) continue;
    if (with_unit && meanings[*with_unit].unit != meaning.unit) {
      return InvalidArgument("{} and {} are in different units", Quoted(names[*with_unit]),
                             Quoted(names[i]));
    }
    with_unit = i;
  }
  if (columns.of[kWidthLeft] || columns.of[kWidthRight]) columns.of[kWidth].reset();
  return columns;
}

}  // namespace curvecast
