#include "curvecast/core/world/sync/low_priority.h"

#include <gtest/gtest.h>
#include <sys/resource.h>

#include <algorithm>
#include <atomic>
#include <thread>

#include "curvecast/core/curves/spline.h"
#include "curvecast/core/internal/meter.h"
#include "curvecast/core/world/assets/canonical_bytes.h"
#include "curvecast/core/world/revisions/entry.h"
#include "curvecast/core/world/sync/pieces.h"
#include "curvecast/tests/support/eventually.h"
#include "curvecast/tests/support/long_assets.h"
#include "curvecast/tests/support/messages.h"

namespace curvecast {
namespace {

template <typename Work>
int PausesIn(const Work& work) {
  thread_local int pauses = 0;
  int counted = 0;
  std::thread([&] {
    internal::PauseEvery(2'000, [] { ++pauses; });
    work();
    counted = pauses;
  }).join();
  return counted;
}

TEST(LowPriority, LowersLargeWorkAndLeavesTheCallerAlone) {
  const auto niceness = [] { return getpriority(PRIO_PROCESS, 0); };
  const int before = niceness();
  EXPECT_GE(AtLowPriorityIf(true, niceness), std::min(before + 1, 19));
  EXPECT_EQ(niceness(), before);
  EXPECT_EQ(AtLowPriorityIf(false, std::this_thread::get_id), std::this_thread::get_id());
}

TEST(LowPriority, ACompilePausesAtLeastEveryFewHundredPoints) {
  SplineSpec<Vec2> zigzag;
  for (int i = 0; i < 4'000; ++i) zigzag.points.push_back({1.0 * i, 1.0 * (i % 3)});
  EXPECT_GE(PausesIn([&] { EXPECT_TRUE(Spline<Vec2>::Create(zigzag)); }), 10);
}

TEST(LowPriority, AQueryDoesNotWaitForACompileThatHasPaused) {
  static std::atomic<bool> paused;
  static std::atomic<bool> answered;
  paused = answered = false;
  v1::StoredAsset road;
  *road.mutable_spec() = LongSpline("road", 1'000);
  const Entry entry(road);
  const CompiledAsset* slowly = nullptr;
  std::thread slow([&] {
    internal::PauseEvery(1, [] {
      paused = true;
      EXPECT_TRUE(Eventually([] { return answered.load(); }));
      answered = true;
    });
    slowly = Must(entry.Compiled()).get();
  });
  EXPECT_TRUE(Eventually([] { return paused.load(); }));
  const CompiledAsset* at_once = Must(entry.Compiled()).get();
  answered = true;
  slow.join();
  EXPECT_EQ(slowly, at_once);
}

TEST(LowPriority, ALongMessageIsCopiedWholeWithPauses) {
  auto message = Parse<v1::WatchResponse>(R"(settled_ms: 5 more: true
      commit {revision: 3 follows: 1 deletes: 'gone' puts {} puts {spec {name: 'main' clock {}}}})");
  v1::StoredAsset& road = *message.mutable_commit()->mutable_puts(0);
  *road.mutable_spec() = LongSpline("road", 4'100);
  road.set_revision(3);
  for (Message* part : std::initializer_list<Message*>{&message, message.mutable_commit(), &road})
    part->GetReflection()->MutableUnknownFields(part)->AddVarint(99, 1);
  v1::WatchResponse copy;
  EXPECT_GE(PausesIn([&] { copy = CopyInSteps(message); }), 4);
  EXPECT_EQ(CanonicalBytes(copy), CanonicalBytes(message));
}

}  // namespace
}  // namespace curvecast
