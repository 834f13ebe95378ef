#include "curvecast/client/cli/output/output.h"

#include <cerrno>
#include <cstdio>
#include <cstring>

namespace curvecast::cli {
namespace {

constexpr std::string_view kClosedPipe = "standard output was closed";
constexpr std::string_view kFoundDifferences = "the two sides differ";

}  // namespace

Result<> Print(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) == text.size() && std::fflush(stdout) == 0) {
    return {};
  }
  if (errno == EPIPE) return Fail(ErrorCode::kCancelled, "{}", kClosedPipe);
  return Fail(ErrorCode::kDataLoss, "cannot write to standard output: {}", std::strerror(errno));
}

bool IsClosedPipe(const Error& error) { return error.message == kClosedPipe; }

Failure FoundDifferences() { return Fail(ErrorCode::kFailedPrecondition, "{}", kFoundDifferences); }

bool IsFoundDifferences(const Error& error) { return error.message == kFoundDifferences; }

void PrintAside(std::string_view line) { std::fputs(fmt::format("{}\n", line).c_str(), stderr); }

}  // namespace curvecast::cli
