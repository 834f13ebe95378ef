#include "curvecast/server/store/postgres_database.h"

#include <spdlog/spdlog.h>

#include <sstream>

namespace curvecast {
namespace {

// libpq gives each host a line, and indents its hints.
std::string OneLineWithoutHints(std::string_view details) {
  std::string joined;
  std::istringstream lines{std::string(details)};
  for (std::string line; std::getline(lines, line);) {
    if (line.empty() || line.starts_with('\t')) continue;
    joined.append(joined.empty() ? "" : "; ").append(line);
  }
  return joined;
}

}  // namespace

Failure PostgresDatabase::Report(std::string_view summary, std::string_view details) {
  const std::string whole = fmt::format("{}: {}", summary, OneLineWithoutHints(details));
  if (!hides_details_) return Fail(ErrorCode::kUnavailable, "{}", whole);

  const std::lock_guard lock(mutex_);
  if (const auto now = std::chrono::steady_clock::now(); now > logged_until_) {
    logged_.clear();
    logged_until_ = now + std::chrono::minutes(1);
  }
  if (logged_.insert(whole).second) spdlog::error("{}", whole);
  return Fail(ErrorCode::kUnavailable, "{}; the server's log says why", summary);
}

}  // namespace curvecast
