#include "curvecast/server/catalog/catalog.h"

#include <gmock/gmock.h>

#include <atomic>

#include "curvecast/server/store/sqlite_store.h"
#include "curvecast/tests/support/messages.h"
#include "curvecast/tests/support/scratch_folder.h"

namespace curvecast {
namespace {

class CatalogTest : public testing::Test {
 protected:
  MachineTime Machine(const std::string& boot_id) {
    return {[this] { return wall_ms_.load(); }, [this] { return uptime_ms_.load(); }, boot_id};
  }

  std::unique_ptr<Catalog> Open(const std::string& boot_id = "first") {
    return Must(
        Catalog::Open(Must(OpenSqliteStore(folder_.path())), {.machine = Machine(boot_id)}));
  }

  v1::PublishResponse Publish(const std::string& text) {
    return Must(catalog_->Publish(Parse<v1::PublishRequest>(text)));
  }

  std::atomic<double> wall_ms_ = 1'000'000;
  std::atomic<double> uptime_ms_ = 500;
  ScratchFolder folder_;
  std::unique_ptr<Catalog> catalog_ = Open();
};

TEST_F(CatalogTest, ARevisionTakesEffectAfterItsLeadAndNeverBeforeTheLast) {
  EXPECT_EQ(Publish("puts " + Line("a", 1)).effect_ms(), 1'000'250);
  EXPECT_EQ(Publish("lead_ms: 1000 puts " + Line("a", 2)).effect_ms(), 1'001'000);
  EXPECT_EQ(Publish("lead_ms: 0 puts " + Line("a", 3)).effect_ms(), 1'001'000);
}

TEST_F(CatalogTest, NothingTakesEffectAtASettledInstant) {
  const double settled_ms = catalog_->Read().settled_ms;
  EXPECT_EQ(settled_ms, 1'000'000);
  EXPECT_GT(Publish("lead_ms: 0 puts " + Line("a", 1)).effect_ms(), settled_ms);
}

TEST_F(CatalogTest, NoChangeAndADryRunMakeNoRevision) {
  EXPECT_EQ(Publish("puts " + Line("a", 1)).stamp().revision(), 1);
  EXPECT_EQ(Publish("puts " + Line("a", 1)).stamp().revision(), 1);
  const auto dry = Publish("dry_run: true puts " + Line("a", 2));
  EXPECT_EQ(dry.changes_size(), 1);
  EXPECT_EQ(catalog_->Read().revision(), 1);
}

TEST_F(CatalogTest, ARetryLandsOnceForADayWhateverIsCompacted) {
  const std::string first = "request_id: 'once' puts " + Line("a", 1);
  const double effect_ms = Publish(first).effect_ms();
  Publish("puts " + Line("a", 2));
  const auto compact = Parse<v1::CompactRequest>("before_revision: 2");
  uptime_ms_ += 86'400'000;
  ASSERT_EQ(Must(catalog_->Compact(compact)).oldest_revision(), 2);
  const v1::PublishResponse again = Publish(first);
  EXPECT_EQ(again.stamp().revision(), 1);
  EXPECT_EQ(again.effect_ms(), effect_ms);
  EXPECT_EQ(again.changes_size(), 1);

  uptime_ms_ += 1000;
  Must(catalog_->Compact(compact));
  EXPECT_EQ(Publish(first).stamp().revision(), 3);
}

TEST_F(CatalogTest, ACancelledPublishDoesNotLand) {
  const auto request = Parse<v1::PublishRequest>("puts " + Line("a", 1));
  EXPECT_EQ(ErrorOf(catalog_->Publish(request, [] { return true; })).code, ErrorCode::kCancelled);
  EXPECT_FALSE(catalog_->Read().timeline->newest()->Find("a"));
}

TEST_F(CatalogTest, OldRevisionsComeBackFromTheStore) {
  for (int length = 1; length <= 20; ++length) {
    Publish("puts " + Line("a", length) +
            (length % 2 == 1 ? " puts " + Line("odd", 1) : " deletes: 'odd'"));
    uptime_ms_ += 1000;
  }
  const History history = catalog_->Read();
  ASSERT_GT(history.timeline->oldest()->revision(), 15) << "memory holds only recent revisions";
  for (int revision = 1; revision <= 20; ++revision) {
    const SnapshotPtr snapshot = Must(history.AtRevision(revision));
    EXPECT_EQ(snapshot->Find("a")->spec().spline().points(1).position(0), revision);
    EXPECT_EQ(snapshot->Find("odd") != nullptr, revision % 2 == 1);
    EXPECT_EQ(snapshot->Find("main"), history.timeline->newest()->Find("main")) << "it is shared";
    EXPECT_EQ(Must(history.InEffectAt(999'250 + revision * 1000))->revision(), revision);
  }
}

TEST_F(CatalogTest, TimeFollowsUptimeAndNotTheWallClock) {
  wall_ms_ = 5;
  uptime_ms_ += 40;
  EXPECT_EQ(catalog_->Read().now_ms, 1'000'040);
}

TEST_F(CatalogTest, TimeCarriesOnAcrossARestartWithTheWallClockSetBack) {
  catalog_.reset();
  wall_ms_ = 5;
  uptime_ms_ += 70;
  catalog_ = Open();
  EXPECT_EQ(catalog_->Read().now_ms, 1'000'070);

  catalog_.reset();
  uptime_ms_ = 1;
  catalog_ = Open("after a reboot");
  EXPECT_EQ(catalog_->Read().now_ms, 1'000'070);
}

TEST_F(CatalogTest, TimeDoesNotGoBackAfterAPowerCut) {
  uptime_ms_ += 3000;
  const double last_ms = catalog_->Read().now_ms;
  const ScratchFolder disk;  // The files as they are while the server runs.
  std::filesystem::copy(folder_.path(), disk.path());
  wall_ms_ = 5;
  const auto store = Must(OpenSqliteStore(disk.path()));
  EXPECT_GE(Must(ServerClock::Start(*store, Machine("after a reboot")))->NowMs(), last_ms);
}

}  // namespace
}  // namespace curvecast
