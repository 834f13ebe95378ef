#include "curvecast/client/formats/import/csv/keyframe_columns.h"

#include <algorithm>
#include <map>

#include "curvecast/client/formats/table/column_words.h"
#include "curvecast/client/formats/text/text.h"

namespace curvecast {
namespace {

constexpr std::string_view kTimeWords =
    " t time times timestamp timecode zeit temps tiempo tempo tijd tid ";

std::optional<TimeUnit> UnitOfWord(std::string_view word) {
  constexpr std::pair<std::string_view, TimeUnit> kUnits[] = {
      {" s sec secs second seconds sek sekunden secondes segundos ", {1000, 1}},
      {" ms msec msecs millis millisec millisecond milliseconds millisekunden ", {1, 1}},
      {" us µs μs usec micros microseconds ", {1, 1000}},
      {" ns nsec nanos nanoseconds ", {1, 1e6}},
      {" min mins minute minutes ", {60'000, 1}}};
  for (const auto& [words, unit] : kUnits) {
    if (IsIn(words, word)) return unit;
  }
  return std::nullopt;
}

// How surely `name` is that of a time column, or 0 if it is not. Fills in `time`.
int RankAsTime(const std::string& name, TimeColumn& time) {
  std::vector<std::string> words = WordsOf(name);
  std::erase(words, "in");
  bool says_time = Lower(name).find("m:ss") != std::string::npos;
  size_t others = 0;
  for (std::string& word : words) {
    // As in "TIMEMS".
    const bool is_joined =
        word.starts_with("time") && UnitOfWord(word.substr(4)) && word != "times";
    if (is_joined) word.erase(0, 4);
    if (const std::optional<TimeUnit> unit = UnitOfWord(word)) {
      time.unit = unit;
      // Alone, "s" is the distance along a path, and "min" is no maximum.
      says_time = says_time || is_joined || (words.size() == 1 && word != "s" && word != "min");
    } else if (IsIn(" frame frames ", word)) {
      time.counts_frames = true;
    } else if (IsIn(kTimeWords, word) || word == "elapsed") {
      says_time = true;
    } else if (!IsIn(" stamp key no nr number index code h hh m mm ss ff fff sss ", word)) {
      if (IsDigit(word[0]) || IsIn(" x y z w delta step ", word)) return 0;
      ++others;
    }
  }
  if (time.unit) time.counts_frames = false;
  if (!says_time) return time.counts_frames && others == 0 ? 1 : 0;
  if (others > 1) return 0;
  return (others == 0 ? 4 : 2) + (time.unit ? 1 : 0);
}

// "pos_x" is component 0 of "pos", and "qw" is component 3 of "q".
struct NamedComponent {
  std::string vector;
  size_t index = std::string::npos;
};

NamedComponent ComponentOf(const std::string& name) {
  constexpr std::string_view kLetters = "xyzw";
  NamedComponent component;
  for (std::string word : WordsOf(name)) {
    const bool is_short = word.size() == 1 || (word.size() == 2 && word != "px");
    if (is_short && component.index == std::string::npos) {
      component.index = kLetters.find(word.back());
      if (component.index != std::string::npos) word.pop_back();
    }
    if (word.empty()) continue;
    component.vector += (component.vector.empty() ? "" : "_") + word;
  }
  return component;
}

}  // namespace

std::optional<TimeColumn> FindTimeColumn(const std::vector<std::string>& names) {
  std::optional<TimeColumn> best;
  int best_rank = 0;
  for (size_t i = 0; i < names.size(); ++i) {
    TimeColumn time{.column = i};
    const int rank = RankAsTime(names[i], time);
    if (rank > best_rank) best = time;
    best_rank = std::max(best_rank, rank);
  }
  return best;
}

std::optional<TimeUnit> ParseTimeUnit(std::string_view text) {
  const std::string lower = Lower(Trim(text));
  if (!lower.ends_with("fps")) return UnitOfWord(lower);
  const double rate = ParseDecimal(Trim(lower.substr(0, lower.size() - 3))).value_or(0);
  if (rate <= 0) return std::nullopt;
  return TimeUnit{1000, rate};
}

std::vector<ValueColumns> GroupValueColumns(const std::vector<std::string>& names,
                                            const std::vector<size_t>& columns) {
  std::map<std::string, std::multimap<size_t, size_t>> vectors;
  for (const size_t column : columns) {
    const NamedComponent component = ComponentOf(names[column]);
    if (component.index == std::string::npos) continue;
    vectors[component.vector].emplace(component.index, column);
  }
  std::vector<ValueColumns> groups;
  std::vector<size_t> rest = columns;
  for (const auto& [name, components] : vectors) {
    ValueColumns group{name.empty() ? "position" : name, {}, components.size() > 1};
    for (const auto& [index, column] : components) {
      if (index != group.columns.size()) group.is_vector = false;
      group.columns.push_back(column);
    }
    if (!group.is_vector) continue;
    for (const size_t column : group.columns) std::erase(rest, column);
    groups.push_back(std::move(group));
  }
  if (groups.size() == 1 && rest.empty()) return {{"", groups[0].columns, true}};
  if (columns.size() <= 4 && groups.empty()) return {{"", columns}};
  for (const size_t column : rest) {
    const std::string& name = names[column];
    groups.push_back({name.empty() ? fmt::format("column_{}", column + 1) : name, {column}});
  }
  return groups;
}

}  // namespace curvecast
