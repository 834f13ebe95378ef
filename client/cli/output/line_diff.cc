#include "curvecast/client/cli/output/line_diff.h"

#include <fmt/core.h>

#include <algorithm>
#include <span>
#include <vector>

#include "curvecast/client/cli/output/text.h"

namespace curvecast::cli {
namespace {

using Lines = std::span<const std::string_view>;

// An edit script is a string with ' ' for each line kept, '-' for one removed and '+' for one
// added.
//
// Myers's search: reach[d][i] is how many old lines can be passed with d edits, i of them removals.
class EditSearch {
 public:
  EditSearch(Lines before, Lines after) : before_(before), after_(after) {}

  std::string Script() {
    // Memory grows with the square of this.
    constexpr int kMostEdits = 2000;
    for (int d = 0; d <= kMostEdits; ++d) {
      reach_.emplace_back(d + 1);
      for (int i = 0; i <= d; ++i) {
        int x = Entry(d, i);
        int y = x + d - 2 * i;
        while (x < std::ssize(before_) && y < std::ssize(after_) && before_[x] == after_[y]) {
          ++x;
          ++y;
        }
        reach_[d][i] = x;
        if (x == std::ssize(before_) && y == std::ssize(after_)) return TraceBack(d, i);
      }
    }
    return std::string(before_.size(), '-') + std::string(after_.size(), '+');
  }

 private:
  // Whether the last edit on the best way to (d, i) is an addition.
  [[nodiscard]] bool Adds(int d, int i) const {
    return i == 0 || (i < d && reach_[d - 1][i - 1] < reach_[d - 1][i]);
  }

  // How many old lines have been passed just after that edit.
  [[nodiscard]] int Entry(int d, int i) const {
    if (d == 0) return 0;
    return Adds(d, i) ? reach_[d - 1][i] : reach_[d - 1][i - 1] + 1;
  }

  [[nodiscard]] std::string TraceBack(int d, int i) const {
    std::string script;
    for (; d > 0; --d) {
      script.append(reach_[d][i] - Entry(d, i), ' ');
      script += Adds(d, i) ? '+' : '-';
      if (script.back() == '-') --i;
    }
    script.append(reach_[0][0], ' ');
    return {script.rbegin(), script.rend()};
  }

  Lines before_;
  Lines after_;
  std::vector<std::vector<int>> reach_;
};

std::string EditScript(Lines before, Lines after) {
  const size_t head =
      std::mismatch(before.begin(), before.end(), after.begin(), after.end()).first -
      before.begin();
  before = before.subspan(head);
  after = after.subspan(head);
  const size_t tail =
      std::mismatch(before.rbegin(), before.rend(), after.rbegin(), after.rend()).first -
      before.rbegin();
  EditSearch search(before.first(before.size() - tail), after.first(after.size() - tail));
  return std::string(head, ' ') + search.Script() + std::string(tail, ' ');
}

std::vector<std::string_view> LinesOf(std::string_view text) {
  std::vector<std::string_view> lines = Split(text, '\n');
  lines.pop_back();
  return lines;
}

// Lines count from 1, and an empty range names the line before it.
std::string Range(size_t begin, size_t end) {
  return fmt::format("{},{}", begin + (end > begin ? 1 : 0), end - begin);
}

}  // namespace

std::string LineDiff(std::string_view before, std::string_view after) {
  constexpr size_t kContext = 3;
  const std::vector<std::string_view> old_lines = LinesOf(before);
  const std::vector<std::string_view> new_lines = LinesOf(after);
  const std::string script = EditScript(old_lines, new_lines);
  const std::string gap(2 * kContext + 1, ' ');

  std::string text;
  size_t step = 0;
  size_t old_line = 0;
  size_t new_line = 0;
  for (size_t edit = 0; (edit = script.find_first_not_of(' ', step)) != std::string::npos;) {
    const size_t begin = edit - std::min(edit, kContext);
    const size_t last_edit = script.find_last_not_of(' ', script.find(gap, edit));
    const size_t end = std::min(last_edit + 1 + kContext, script.size());
    const size_t old_begin = old_line += begin - step;
    const size_t new_begin = new_line += begin - step;
    std::string hunk;
    for (step = begin; step < end; ++step) {
      const char mark = script[step];
      hunk += fmt::format("{}{}\n", mark, mark == '+' ? new_lines[new_line] : old_lines[old_line]);
      if (mark != '+') ++old_line;
      if (mark != '-') ++new_line;
    }
    text += fmt::format("@@ -{} +{} @@\n{}", Range(old_begin, old_line), Range(new_begin, new_line),
                        hunk);
  }
  return text;
}

}  // namespace curvecast::cli
