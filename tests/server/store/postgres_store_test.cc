#include "curvecast/server/store/postgres_store.h"

#include <gtest/gtest.h>

#include "curvecast/server/store/shared_store.h"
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

}  // namespace
}  // namespace curvecast
