// Long assets are kept as chains of patches.

#include <gmock/gmock.h>

#include "curvecast/core/world/assets/canonical_bytes.h"
#include "curvecast/core/world/publish/patches.h"
#include "curvecast/core/world/revisions/record.h"
#include "curvecast/server/store/location.h"
#include "curvecast/tests/server/store/place.h"
#include "curvecast/tests/support/long_assets.h"

namespace curvecast {
namespace {

class StoreLinks : public testing::TestWithParam<std::string> {
 protected:
  // Revision 1 has a road of 400 points, which takes about 12 KB.
  StoreLinks() {
    Must(store_->Append({}));
    Put(LongSpline("road", 400));
  }

  void Put(const v1::Asset& spec) {
    v1::Commit commit;
    commit.set_revision(roads_.size());
    v1::StoredAsset road;
    road.set_revision(commit.revision());
    *road.mutable_spec() = spec;
    *commit.add_puts() = PatchTo(road, &roads_.back()).value_or(road);
    Must(store_->Append(commit));
    roads_.push_back(road);
  }

  void MovePoints(int edits) {
    for (int i = 0; i < edits; ++i) Put(WithPointMoved(roads_.back().spec(), i, 100 + newest()));
  }

  [[nodiscard]] int newest() const { return static_cast<int>(roads_.size()) - 1; }

  void ExpectAllFrom(int oldest, const Store& store) {
    for (int revision = oldest; revision <= newest(); ++revision) {
      const std::string want = CanonicalBytes(roads_[revision]);
      ASSERT_EQ(CanonicalBytes(Must(store.ReadSnapshot(revision)).puts().at(0)), want) << revision;
      if (revision == oldest) continue;
      ASSERT_EQ(CanonicalBytes(Must(store.ReadCommit(revision, nullptr)).puts().at(0)), want);
    }
  }

  void Compact(int oldest) {
    Must(store_->Compact(oldest, {}));
    Must(store_->Reclaim(0, [] { return false; }));
  }

  [[nodiscard]] uint64_t Bytes() const {
    return place_.Count(
        "SELECT (SELECT coalesce(sum(length(record)), 0) FROM links) + "
        "(SELECT coalesce(sum(length(record)), 0) FROM versions)");
  }

  Place place_{GetParam()};
  std::unique_ptr<Store> store_ = Must(OpenStore(place_.location));
  // By revision.
  std::vector<v1::StoredAsset> roads_{1};
};

TEST_P(StoreLinks, GrowByTheChangeAlsoAfterAReopening) {
  const uint64_t before = Bytes();
  MovePoints(5);
  store_.reset();
  store_ = Must(OpenStore(place_.location));
  MovePoints(5);
  EXPECT_LT(Bytes() - before, 10 * 120);
  ExpectAllFrom(1, *store_);
  EXPECT_EQ(CanonicalBytes(Must(store_->ReadUndo(3, 9)).puts().at(0)), CanonicalBytes(roads_[3]));
}

TEST_P(StoreLinks, GiveAPatchOnlyToOneWhoTakesIt) {
  MovePoints(2);
  const auto takes = [](const v1::StoredAsset& put) { return put.patch().base_revision() == 2; };
  EXPECT_EQ(Must(store_->ReadCommit(3, takes)).puts(0).spec().spline().points_size(), 1);
  for (const int whole : {1, 2}) {
    EXPECT_EQ(CanonicalBytes(Must(store_->ReadCommit(whole, takes)).puts(0)),
              CanonicalBytes(roads_[whole]));
  }
}

TEST_P(StoreLinks, BeginAnewBeforeAChainGetsLongAndGoWithTheirLastVersion) {
  MovePoints(150);
  EXPECT_LT(place_.Count("SELECT max(revision - root) FROM links"), 60);
  EXPECT_LT(place_.Count("SELECT count(DISTINCT root) FROM links"), 6);
  ExpectAllFrom(1, *store_);

  for (const int oldest : {20, 100, newest()}) {
    Compact(oldest);
    ExpectAllFrom(oldest, *store_);
    EXPECT_GT(place_.Count("SELECT min(revision) FROM links") + 60, oldest);
  }
  EXPECT_EQ(place_.Count("SELECT count(DISTINCT root) FROM links"), 1);
  MovePoints(1);
  ExpectAllFrom(newest() - 1, *store_);

  Must(
      store_->Append(Parse<v1::Commit>(fmt::format("revision: {} deletes: 'road'", newest() + 1))));
  Compact(newest() + 1);
  EXPECT_EQ(Bytes(), 0);
}

TEST_P(StoreLinks, AreCopiedWithTheCompactedOnesThatTheyNeed) {
  MovePoints(70);
  Must(store_->Compact(65, {}));
  const Place copy(GetParam() == "sqlite" ? "postgres" : "sqlite");
  Must(CopyStore(place_.location, copy.location));
  ExpectAllFrom(65, *Must(OpenStore(copy.location)));
  EXPECT_EQ(copy.Count("SELECT count(DISTINCT root) FROM links"), 1);
}

TEST_P(StoreLinks, FollowOnFromAStoreOfVersion3) {
  store_.reset();
  place_.Run("UPDATE versions SET record = (SELECT record FROM links); DROP TABLE links");
  place_.SetFormat(3);
  const Place copy("sqlite");
  Must(CopyStore(place_.location, copy.location));
  ExpectAllFrom(1, *Must(OpenStore(copy.location)));
  store_ = Must(OpenStore(place_.location));
  MovePoints(3);
  ExpectAllFrom(1, *store_);
  EXPECT_EQ(place_.Count("SELECT max(root) FROM links"), 2);
}

// An older node that is still running has checked the format already.
TEST_P(StoreLinks, LeaveNoRecordThatAnOlderServerWouldTakeForTheAsset) {
  MovePoints(1);
  EXPECT_EQ(place_.Count("SELECT max(length(record)) FROM versions"), 0);
  v1::StoredAsset misread;
  EXPECT_EQ(ErrorOf(FromRecord("", misread)).code, ErrorCode::kDataLoss);
}

TEST_P(StoreLinks, ThatAreMissingAreReportedAsDamage) {
  MovePoints(4);
  for (const int revision : {5, 3, 1}) {
    place_.Run(fmt::format("DELETE FROM links WHERE revision = {}", revision));
    EXPECT_EQ(ErrorOf(store_->ReadSnapshot(std::min(revision + 1, 5))).code, ErrorCode::kDataLoss);
  }
}

INSTANTIATE_TEST_SUITE_P(In, StoreLinks, testing::Values("sqlite", "postgres"),
                         [](const auto& kind) { return kind.param; });

}  // namespace
}  // namespace curvecast
