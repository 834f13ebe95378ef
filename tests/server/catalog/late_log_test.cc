#include "curvecast/server/catalog/late_log.h"

#include <gmock/gmock.h>

#include "curvecast/server/store/sqlite.h"
#include "curvecast/server/store/sqlite_store.h"
#include "curvecast/tests/support/messages.h"
#include "curvecast/tests/support/scratch_folder.h"

namespace curvecast {
namespace {

using testing::ElementsAre;

class LateLogTest : public testing::Test {
 protected:
  static void Offer(LateLog& log, const std::string& owner, uint64_t revision,
                    const std::string& times = "effect_ms: 1000 late_ms: 5",
                    const std::string& who = "") {
    log.Add(owner, "peer",
            Parse<v1::ProbeRequest>(fmt::format(
                "watcher_id: 1 late {{{} revisions {{revision: {} {}}}}}", who, revision, times)));
  }

  static std::vector<uint64_t> Kept(LateLog& log) {
    Must(log.Flush());
    std::vector<uint64_t> revisions;
    const auto listed = Must(log.List({}));
    for (const v1::LateRecord& record : listed.records())
      revisions.push_back(record.late().revision());
    return revisions;
  }

  ScratchFolder folder_;
  std::unique_ptr<Catalog> catalog_ =
      Must(Catalog::Open(Must(OpenSqliteStore(folder_.path())), {}));
};

TEST_F(LateLogTest, OneOwnersFloodLeavesRoomForTheOthers) {
  LateLog log(*catalog_, {.records_kept = 5, .records_per_owner_hour = 2});
  Offer(log, "quiet", 1);
  for (uint64_t revision = 10; revision < 100; ++revision) Offer(log, "loud", revision);
  Offer(log, "quiet", 2);
  EXPECT_THAT(Kept(log), ElementsAre(2, 11, 10, 1));
}

TEST_F(LateLogTest, DropsWhatCannotBeTrueOrIsTooLarge) {
  LateLog log(*catalog_);
  for (const char* times : {"late_ms: nan", "late_ms: -1", "effect_ms: inf", "late_ms: 1e14"})
    Offer(log, "", 1, times);
  Offer(log, "", 0);
  Offer(log, "", 2, "", "name: '" + std::string(256, 'x') + "'");
  Offer(log, "", 3, "", "prefixes: 'a//b'");
  std::string many;
  for (int i = 0; i < 500; ++i) many += fmt::format("prefixes: 'level/part{}' ", i);
  Offer(log, "", 4, "", many);
  EXPECT_THAT(Kept(log), ElementsAre(4));
  EXPECT_THAT(Must(log.List({})).records(0).prefixes(), ElementsAre("level"));
}

TEST_F(LateLogTest, HoldsAFewReportsWhileTheStoreRefusesThem) {
  LateLog log(*catalog_, {.records_waiting = 2});
  Sqlite other = Must(Sqlite::Open(folder_.path() / "catalog.sqlite"));
  Must(other.RunScript("ALTER TABLE late RENAME TO away"));
  for (const uint64_t revision : {1, 2, 3}) Offer(log, "", revision);
  EXPECT_FALSE(log.Flush());
  Must(other.RunScript("ALTER TABLE away RENAME TO late"));
  EXPECT_THAT(Kept(log), ElementsAre(2, 1));
}

}  // namespace
}  // namespace curvecast
