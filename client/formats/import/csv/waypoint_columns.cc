#include "curvecast/client/formats/import/csv/waypoint_columns.h"

#include <algorithm>
#include <map>
#include <string_view>

#include "curvecast/client/formats/table/column_words.h"
#include "curvecast/core/world/assets/name.h"

namespace curvecast {
namespace {

using Role = WaypointColumns::Role;
using enum WaypointColumns::Role;

constexpr std::string_view kNotPathWords =
    " v vel velocity speed a acc accel acceleration d delta n normal normvec dir direction tangent "
    "rot rotation orientation q quat angle scale gyro mps ";
constexpr std::string_view kWidthWords = " w width widths tr track road lane half breite ";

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
    if (const std::string_view unit = LengthUnitOf(word); !unit.empty()) {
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
