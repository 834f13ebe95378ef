// How long the longest call of Mirror::Work takes, as a share of the whole reload.

#include <malloc.h>

#include <algorithm>
#include <ctime>
#include <vector>

#include "curvecast/core/world/sync/mirror.h"
#include "curvecast/tests/bench/comparison.h"
#include "curvecast/tests/bench/service/large_reloads.h"

namespace curvecast::bench {
namespace {

double ThreadCpuMs() {
  timespec now{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return static_cast<double>(now.tv_sec) * 1e3 + static_cast<double>(now.tv_nsec) / 1e6;
}

// Of four reloads, so that the last also frees the first.
double WorstSlicePercent(const v1::Commit& commit) {
  constexpr int kReloads = 4;
  Mirror mirror({.on_update = [](const Update&) {}});
  double worst_ms = 0;
  double total_ms = 0;
  std::vector<v1::WatchResponse> messages = Reloads(commit, kReloads);
  // Or the first slice would pay for merging the blocks that making the messages freed.
  malloc_trim(0);
  for (v1::WatchResponse& message : messages) {
    mirror.Queue(std::move(message));
    for (bool more = true; more;) {
      const double start_ms = ThreadCpuMs();
      more = Must(mirror.Work());
      const double slice_ms = ThreadCpuMs() - start_ms;
      worst_ms = std::max(worst_ms, slice_ms);
      total_ms += slice_ms;
    }
  }
  return 100 * worst_ms / (total_ms / kReloads);
}

bool AddSliceRow(const std::string& reload, v1::Commit (*make)(), double most_percent) {
  return AddFigure({.name = "Worst slice of a reload, " + reload,
                    .measure = [make] { return WorstSlicePercent(make()); },
                    .unit = "% of the whole",
                    .target = AtMost(most_percent)});
}

const bool kSliceRows[] = {
    AddSliceRow("20,000 small assets", ManySmallAssets, 1),
    AddSliceRow("spline of 100,000 points", OneLongSpline, 1),
    AddSliceRow("track of 1,000,000 keys", OneLongTrack, 4),
};

}  // namespace
}  // namespace curvecast::bench
