#include "curvecast/server/api/server_limits.h"

#include <sys/resource.h>
#include <unistd.h>
#include <algorithm>
#include <fstream>

namespace curvecast {
namespace {

using L = ServerLimits;

// Protobuf holds no message of 2 GiB, and parses no JSON that is nested deeper.
constexpr size_t kLargestMessage = size_t{1} << 30;
constexpr size_t kDeepestJson = 100;
// A ribbon's vertices have 32-bit indices.
constexpr size_t kMostSections = size_t{1} << 30;

constexpr LimitFlag kFlags[] = {
    {&L::points_per_asset, "--max-points", "points, markers or stops in one spline or mover"},
    {&L::keys_per_asset, "--max-keys", "keys, frames or markers in one track"},
    {&L::assets_per_call, "--max-assets", "assets put, deleted, fetched or baked in one call"},
    {&L::inline_assets, "--max-inline-assets", "inline assets in one call"},
    {&L::publish_bytes, "--max-publish-bytes", "bytes in one publish", kLargestMessage},
    {&L::request_bytes, "--max-request-bytes", "bytes in any gRPC request", kLargestMessage},
    {&L::json_depth, "--max-nesting", "levels of nesting in JSON", kDeepestJson},
    {&L::get_bytes, "--max-get-bytes", "bytes of assets in one Get", kLargestMessage},
    {&L::samples_per_call, "--max-samples", "samples in one call"},
    {&L::items_per_query, "--max-query-items",
     "points, keys, frames, markers and stops that one query works through"},
    {&L::camera_frames_per_call, "--max-camera-frames", "frames in one StepCamera"},
    {&L::events_per_call, "--max-events", "events in one call"},
    {&L::revisions_per_window, "--max-event-revisions", "revisions in one window of events"},
    {&L::samples_per_bake, "--max-bake-samples", "samples in one bake"},
    {&L::evaluations_per_bake, "--max-bake-evaluations", "evaluations in one bake to a tolerance"},
    {&L::sections_per_ribbon, "--max-ribbon-sections", "cross-sections in one ribbon",
     kMostSections},
    {&L::bulk_calls, "--max-bulk-calls", "bulk calls at once"},
    {&L::work, "--max-work", "steps of work in one call, of which a second has about 10 million"},
    {&L::bulk_work, "--max-bulk-work", "steps of work in one publish or bulk call"},
    {&L::memory, "--max-memory", "bytes of memory that all calls hold at once"},
    {&L::query_memory, "--max-query-memory",
     "bytes of memory for the work that small requests ask for"},
    {&L::watchers, "--max-watchers", "watchers at once"},
};

const LimitFlag& FlagOf(Limit limit) {
  return *std::ranges::find(kFlags, limit, &LimitFlag::limit);
}

// The least of the machine's memory, the container's limit and the process's own.
size_t UsableMemory() {
  size_t bytes = static_cast<size_t>(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGESIZE);
  if (size_t most = 0; std::ifstream("/sys/fs/cgroup/memory.max") >> most)
    bytes = std::min(bytes, most);
  for (const int resource : {RLIMIT_AS, RLIMIT_DATA}) {
    if (rlimit limit{}; getrlimit(resource, &limit) == 0)
      bytes = std::min<size_t>(bytes, limit.rlim_cur);
  }
  return bytes;
}

}  // namespace

ServerLimits::ServerLimits() : memory(std::min(UsableMemory() / 5 * 2, size_t{8} << 30)) {
  samples_per_bake = 10'000'000'000;
}

std::span<const LimitFlag> LimitFlags() { return kFlags; }

Result<> CheckLimit(const ServerLimits& limits, Limit limit, size_t count) {
  if (count <= limits.*limit) return {};
  Error error{ErrorCode::kResourceExhausted,
              fmt::format("at most {} {}, got {}", limits.*limit, FlagOf(limit).what, count)};
  NameFlags(error, {&limit, 1});
  return Failure(std::move(error));
}

void NameFlags(Error& error, std::span<const Limit> limits) {
  if (error.code != ErrorCode::kResourceExhausted || limits.empty()) return;
  error.message += limits.size() == 1 ? "; see the server's flag" : "; see the server's flags";
  for (const Limit& limit : limits) {
    error.message += fmt::format("{} {}", &limit == limits.data() ? "" : ",", FlagOf(limit).flag);
  }
}

}  // namespace curvecast
