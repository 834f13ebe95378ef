#include "curvecast/client/cli/output/line_diff.h"

#include <dtl/dtl.hpp>
#include <sstream>
#include <vector>

#include "curvecast/client/cli/output/text.h"

namespace curvecast::cli {
namespace {

std::vector<std::string_view> LinesOf(std::string_view text) {
  std::vector<std::string_view> lines = Split(text, '\n');
  lines.pop_back();
  return lines;
}

}  // namespace

std::string LineDiff(std::string_view before, std::string_view after) {
  dtl::Diff<std::string_view> diff(LinesOf(before), LinesOf(after));
  diff.compose();
  diff.composeUnifiedHunks();
  std::ostringstream text;
  for (auto& hunk : diff.getUniHunks()) {
    // `patch` wants an empty side to start at line 0.
    if (before.empty()) hunk.a = 0;
    if (after.empty()) hunk.c = 0;
    dtl::UniHunkPrinter<std::pair<std::string_view, dtl::elemInfo>>{text}(hunk);
  }
  return text.str();
}

}  // namespace curvecast::cli
