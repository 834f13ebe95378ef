#include "curvecast/server/store/postgres_store.h"

#include <gmock/gmock.h>

#include "curvecast/server/store/location.h"
#include "curvecast/server/store/postgres.h"
#include "curvecast/server/store/shared_store.h"
#include "curvecast/tests/support/eventually.h"
#include "curvecast/tests/support/messages.h"
#include "curvecast/tests/support/postgres_process.h"

namespace curvecast {
namespace {

class PostgresStoreTest : public testing::Test {
 protected:
  static constexpr double kLongMs = 3'600'000;

  PostgresProcess database_;
  std::unique_ptr<Store> stores_[2] = {Must(OpenPostgresStore(database_.url())),
                                       Must(OpenPostgresStore(database_.url()))};
  SharedStore& one_ = dynamic_cast<SharedStore&>(*stores_[0]);
  SharedStore& other_ = dynamic_cast<SharedStore&>(*stores_[1]);
};

TEST_F(PostgresStoreTest, ATurnKeepsOthersOutAndStopsTheSettling) {
  const double settled_ms = Must(one_.TakeTurn(kLongMs)).value().settled_ms;
  EXPECT_FALSE(Must(other_.TakeTurn(kLongMs)));
  EXPECT_EQ(ErrorOf(other_.Append({})).code, ErrorCode::kAborted);
  EXPECT_EQ(Must(other_.Settle()).settled_ms, settled_ms);

  Must(one_.Append(Parse<v1::Commit>("commit_id: 18446744073709551615")));
  const Head head = Must(other_.Settle());
  EXPECT_EQ(head.revision, 0);
  EXPECT_EQ(head.commit_id, 18446744073709551615U);
  EXPECT_GT(head.settled_ms, settled_ms);
  EXPECT_TRUE(Must(other_.TakeTurn(kLongMs)));
}

TEST_F(PostgresStoreTest, ANodeThatSleptThroughItsTurnCannotAppendAtASettledInstant) {
  ASSERT_TRUE(Must(one_.TakeTurn(0)));
  Must(other_.Settle());
  EXPECT_EQ(ErrorOf(one_.Append({})).code, ErrorCode::kAborted);
  EXPECT_FALSE(Must(other_.Range()));
}

TEST_F(PostgresStoreTest, AnExpiredTurnIsNoGoodEvenIfItsClearingWasLost) {
  ASSERT_TRUE(Must(one_.TakeTurn(0)));
  EXPECT_EQ(ErrorOf(one_.Append({})).code, ErrorCode::kAborted);
}

TEST_F(PostgresStoreTest, ANodeRemembersTheTimeForADatabaseThatHasForgottenIt) {
  const double before_ms = Must(one_.ReadTimeMs());
  database_.Query(
      "CREATE OR REPLACE FUNCTION curvecast.wall_ms() RETURNS float8 LANGUAGE sql "
      "AS $$ SELECT date_part('epoch', clock_timestamp()) * 1000 - 3600000 $$");
  ASSERT_LT(Must(other_.ReadTimeMs()), before_ms);
  EXPECT_GE(Must(one_.ReadTimeMs()), before_ms);
  Must(one_.Settle());
  EXPECT_GE(Must(other_.ReadTimeMs()), before_ms);
}

TEST_F(PostgresStoreTest, UsesASchemaThatAnAdministratorMadeForTheRole) {
  database_.Query(
      "DROP SCHEMA curvecast CASCADE; CREATE ROLE plain LOGIN; CREATE SCHEMA curvecast "
      "AUTHORIZATION plain");
  Must(Must(OpenPostgresStore(database_.url() + "&user=plain"))->Append({}));
}

TEST_F(PostgresStoreTest, SaysWhyEachHostFailed) {
  const std::string host = database_.host();
  const std::string url = fmt::format("{}/first,{}/second", database_.url(), host);
  EXPECT_THAT(
      ErrorOf(OpenPostgresStore(url)).message,
      testing::AllOf(testing::HasSubstr(host + "/first"), testing::HasSubstr(host + "/second")));
}

TEST_F(PostgresStoreTest, IsBackedUpFromAStandbyIfThereIsNoPrimary) {
  Must(one_.Append({}));
  PostgresProcess standby;
  standby.CopyFrom(database_, /*as_standby=*/true);
  Must(one_.Append(Parse<v1::Commit>("revision: 1")));
  const ScratchFolder backups;
  EXPECT_EQ(Must(CopyStore(standby.url(), backups.path() / "a")).newest, 0);
  EXPECT_EQ(Must(CopyStore(standby.url() + "," + database_.host(), backups.path() / "b")).newest,
            1);
  EXPECT_FALSE(OpenPostgresStore(standby.url()));
}

TEST_F(PostgresStoreTest, ReclaimingDeletesTheRows) {
  for (int revision = 0; revision < 3; ++revision) {
    Must(one_.Append(
        Parse<v1::Commit>(fmt::format("revision: {} puts {{spec {{name: 'a'}}}}", revision))));
  }
  Must(one_.Compact(2, {}));
  Must(other_.Reclaim(0, [] { return false; }));
  EXPECT_EQ(database_.Query("SELECT revision FROM curvecast.commits UNION ALL SELECT revision FROM "
                            "curvecast.versions"),
            "2\n2\n");
}

TEST_F(PostgresStoreTest, AConnectionThatGivesUpLeavesNoTrailOfSessions) {
  const auto shared =
      std::make_shared<PostgresDatabase>(database_.url() + "&application_name=hasty", false);
  Postgres connection(shared, "SELECT", /*patience_ms=*/200);
  const auto sessions_are = [&](const char* want) {
    return Eventually([&] {
      return database_.Query(
                 "SELECT wait_event FROM pg_stat_activity WHERE application_name = 'hasty'") ==
             want;
    });
  };
  for (int i = 0; i < 3; ++i) EXPECT_FALSE(connection.Run("SELECT pg_sleep(3600)"));
  ASSERT_TRUE(Eventually([&] { return connection.Run("SELECT").has_value(); }));
  EXPECT_TRUE(sessions_are("ClientRead\n"));

  // A write that waits for a standby is left to wait, and no other joins it.
  database_.Query("ALTER SYSTEM SET synchronous_standby_names = 'absent'");
  database_.Query("SELECT pg_reload_conf()");
  ASSERT_TRUE(Eventually([&] {
    const auto written = connection.Run("UPDATE curvecast.head SET turn = 0");
    return !written && written.error().message.ends_with("synchronous standby");
  }));
  EXPECT_TRUE(sessions_are("SyncRep\n"));
}

}  // namespace
}  // namespace curvecast
