#include <gmock/gmock.h>

#include "curvecast/server/store/location.h"
#include "curvecast/tests/server/store/place.h"
#include "curvecast/tests/support/messages.h"

namespace curvecast {
namespace {

using testing::UnorderedElementsAre;

class StoreTest : public testing::TestWithParam<std::string> {
 protected:
  // Asset "a" is put at 1 and changed at 2. Asset "b" is put at 1 and deleted at 3.
  StoreTest() {
    for (const char* commit : {
             "revision: 0 commit_id: 70 effect_ms: 10",
             "revision: 1 commit_id: 71 effect_ms: 20 puts {spec {name: 'a'} revision: 1} "
             "puts {spec {name: 'b'} revision: 1}",
             "revision: 2 commit_id: 72 effect_ms: 20 request_id: 'two' puts {spec {name: 'a'} "
             "revision: 2}",
             "revision: 3 commit_id: 73 effect_ms: 30 deletes: 'b'",
         }) {
      Must(store_->Append(Parse<v1::Commit>(commit)));
    }
  }

  std::vector<std::string> Contents(uint64_t revision) {
    std::vector<std::string> contents;
    const v1::Commit snapshot = Must(store_->ReadSnapshot(revision));
    for (const auto& put : snapshot.puts()) {
      contents.push_back(put.spec().name() + std::to_string(put.revision()));
    }
    return contents;
  }

  static std::vector<v1::SavedRun> SavedPhase(double phase_ms) {
    return {Parse<v1::SavedRun>(
        fmt::format("clock: 'match' states {{name: 'a' state {{phase_ms: {}}}}}", phase_ms))};
  }

  // Revision R took effect at 100 R, and reached the replica 50 ms later.
  void AddLate(const std::string& replica, std::initializer_list<int> revisions,
               uint64_t kept = 9) {
    std::vector<v1::LateRecord> records;
    for (const int revision : revisions) {
      records.push_back(Parse<v1::LateRecord>(fmt::format(
          "replica: '{}' replica_id: {} late {{revision: {} effect_ms: {} late_ms: 50}}", replica,
          UINT64_MAX - replica[0], revision, 100 * revision)));
    }
    Must(store_->AddLate(records, kept));
  }

  std::string Late(const std::string& filters = "") {
    std::string found;
    Must(store_->ReadLate(Parse<v1::ListLateRequest>(filters), INT64_MAX, 99,
                          [&](uint64_t /*number*/, const v1::LateRecord& record) {
                            found +=
                                fmt::format("{}{} ", record.replica(), record.late().revision());
                          }));
    return found;
  }

  void Reclaim(double requests_from_ms) {
    Must(store_->Reclaim(requests_from_ms, [] { return false; }));
  }

  v1::SavedRun RunOf(const std::string& clock) {
    v1::SavedRun run;
    EXPECT_EQ(Must(store_->ReadRun(clock, run)), Must(store_->Range()).value().oldest);
    return run;
  }

  Place place_{GetParam()};
  std::unique_ptr<Store> store_ = Must(OpenStore(place_.location));
};

TEST_P(StoreTest, KeepsEveryRevisionAcrossAReopening) {
  store_.reset();
  store_ = Must(OpenStore(place_.location));
  EXPECT_EQ(Must(store_->Range()).value().newest, 3);
  EXPECT_THAT(Contents(0), testing::IsEmpty());
  EXPECT_THAT(Contents(1), UnorderedElementsAre("a1", "b1"));
  EXPECT_THAT(Contents(2), UnorderedElementsAre("a2", "b1"));
  EXPECT_THAT(Contents(3), UnorderedElementsAre("a2"));
  EXPECT_EQ(Must(store_->ReadSnapshot(2)).commit_id(), 72);
  EXPECT_EQ(ErrorOf(store_->ReadSnapshot(4)).code, ErrorCode::kOutOfRange);
}

TEST_P(StoreTest, GivesBackCommitsAndHeaders) {
  EXPECT_EQ(Must(store_->ReadCommit(1, nullptr)).puts_size(), 2);
  EXPECT_THAT(Must(store_->ReadCommit(3, nullptr)).deletes(), UnorderedElementsAre("b"));
  EXPECT_EQ(Must(store_->FindRequest("two")).value().revision(), 2);
  EXPECT_FALSE(Must(store_->FindRequest("")));
  std::vector<uint64_t> seen;
  Must(store_->ReadHeaders(3, [&](const v1::Commit& header) {
    seen.push_back(header.revision());
    return seen.size() < 2;
  }));
  EXPECT_THAT(seen, testing::ElementsAre(2, 1));
}

TEST_P(StoreTest, CompactionKeepsWhatLaterRevisionsNeed) {
  Must(store_->Compact(2, {}));
  EXPECT_EQ(Must(store_->Range()).value().oldest, 2);
  EXPECT_THAT(Contents(2), UnorderedElementsAre("a2", "b1"));
  EXPECT_TRUE(store_->ReadCommit(3, nullptr));
  EXPECT_EQ(ErrorOf(store_->ReadCommit(2, nullptr)).code, ErrorCode::kOutOfRange);
  EXPECT_EQ(ErrorOf(store_->ReadSnapshot(1)).code, ErrorCode::kOutOfRange);
}

TEST_P(StoreTest, WhatIsCompactedIsGoneBeforeAndAfterItIsReclaimed) {
  Must(store_->Compact(3, {}));
  for (const char* when : {"before", "after"}) {
    SCOPED_TRACE(when);
    EXPECT_EQ(Must(store_->Range()).value().oldest, 3);
    EXPECT_EQ(ErrorOf(store_->ReadSnapshot(2)).code, ErrorCode::kOutOfRange);
    EXPECT_EQ(ErrorOf(store_->ReadCommit(3, nullptr)).code, ErrorCode::kOutOfRange);
    EXPECT_EQ(ErrorOf(store_->RevisionAt(29)).code, ErrorCode::kOutOfRange);
    Must(store_->ReadHeaders(-1, [](const v1::Commit& header) {
      EXPECT_EQ(header.revision(), 3);
      return true;
    }));
    EXPECT_THAT(Contents(3), UnorderedElementsAre("a2"));
    Reclaim(0);
  }
}

TEST_P(StoreTest, KeepsARequestIdUntilItIsBothCompactedAndOld) {
  Reclaim(1000);
  Must(store_->Compact(3, {}));
  Reclaim(20);
  EXPECT_EQ(Must(store_->FindRequest("two")).value().commit_id(), 72);

  const Place backup(GetParam() == "sqlite" ? "postgres" : "sqlite");
  Must(CopyStore(place_.location, backup.location));
  const auto copy = Must(OpenStore(backup.location));
  EXPECT_EQ(Must(copy->FindRequest("two")).value().commit_id(), 72);
  EXPECT_EQ(Must(copy->Range()).value().oldest, 3);

  Reclaim(21);
  EXPECT_FALSE(Must(store_->FindRequest("two")));
}

TEST_P(StoreTest, EachCompactionReplacesTheSavedRuns) {
  EXPECT_EQ(RunOf("match").states_size(), 0);
  Must(store_->Compact(1, SavedPhase(5)));
  Must(store_->Compact(2, SavedPhase(7)));
  // As from a node that is behind.
  Must(store_->Compact(1, SavedPhase(5)));
  Must(store_->Compact(2, {}));
  EXPECT_EQ(RunOf("match").states().at(0).state().phase_ms(), 7);
  EXPECT_EQ(RunOf("other").states_size(), 0);
  Must(store_->Compact(3, {}));
  EXPECT_EQ(RunOf("match").states_size(), 0);
}

TEST_P(StoreTest, FindsTheRevisionInEffect) {
  EXPECT_EQ(Must(store_->RevisionAt(19.9)), 0);
  EXPECT_EQ(Must(store_->RevisionAt(20)), 2);
  EXPECT_EQ(Must(store_->RevisionAt(1e15)), 3);
  EXPECT_EQ(ErrorOf(store_->RevisionAt(9)).code, ErrorCode::kOutOfRange);
}

TEST_P(StoreTest, AFailedAppendLeavesNothingBehind) {
  EXPECT_FALSE(
      store_->Append(Parse<v1::Commit>("revision: 3 deletes: 'a' puts {spec {name: 'c'}}")));
  EXPECT_THAT(Contents(3), UnorderedElementsAre("a2"));
}

TEST_P(StoreTest, ListsALongHistoryWhole) {
  for (int revision = 4; revision < 100; ++revision) {
    Must(store_->Append(Parse<v1::Commit>(fmt::format("revision: {} effect_ms: 40", revision))));
  }
  uint64_t next = 100;
  Must(store_->ReadHeaders(-1,
                           [&](const v1::Commit& header) { return header.revision() == --next; }));
  EXPECT_EQ(next, 0);
}

TEST_P(StoreTest, FindsTheRevisionsUnderAPrefix) {
  using Names = std::vector<std::string>;
  Must(store_->Append(Parse<v1::Commit>("revision: 4 puts {spec {name: 'b/c'}}")));
  Must(store_->Append(Parse<v1::Commit>("revision: 5 puts {spec {name: 'b0'}}")));
  EXPECT_THAT(Must(store_->RevisionsUnder(Names{"b"}, 0, 5)), testing::ElementsAre(1, 3, 4));
  EXPECT_THAT(Must(store_->RevisionsUnder(Names{"a", "b"}, 1, 3)), testing::ElementsAre(2, 3));
  Must(store_->Compact(2, {}));
  EXPECT_EQ(ErrorOf(store_->RevisionsUnder(Names{"a"}, 1, 5)).code, ErrorCode::kOutOfRange);
}

TEST_P(StoreTest, LeadsBackToAnEarlierRevision) {
  const v1::Commit undo = Must(store_->ReadUndo(1, 3));
  EXPECT_THAT(undo.deletes(), UnorderedElementsAre("a"));
  EXPECT_EQ(undo.puts_size(), 2);
}

TEST_P(StoreTest, TheWayBackLeavesOutWhatCameAndWent) {
  for (const char* commit :
       {"revision: 4 puts {spec {name: 'brief'}} puts {spec {name: 'kept'}}",
        "revision: 5 deletes: 'brief' puts {spec {name: 'kept'}}", "revision: 6 deletes: 'kept'"}) {
    Must(store_->Append(Parse<v1::Commit>(commit)));
  }
  EXPECT_THAT(Must(store_->ReadUndo(3, 4)).deletes(), UnorderedElementsAre("brief", "kept"));
  EXPECT_THAT(Must(store_->ReadUndo(3, 5)).deletes(), UnorderedElementsAre("kept"));
  EXPECT_EQ(Must(store_->ReadUndo(3, 6)).deletes_size(), 0);
}

TEST_P(StoreTest, KeepsNamesAsBytes) {
  Must(store_->Append(Parse<v1::Commit>(
      R"(revision: 4 request_id: "\000';--" puts {spec {name: "{é,\"\\}$1'"} revision: 4})")));
  EXPECT_THAT(Contents(4), UnorderedElementsAre("a2", R"({é,"\}$1'4)"));
  EXPECT_EQ(Must(store_->FindRequest({"\0';--", 5})).value().revision(), 4);
}

TEST_P(StoreTest, KeepsEachLateRevisionOnceAndOnlyTheLast) {
  AddLate("a", {1, 2, 2});
  AddLate("b", {2, 3});
  AddLate("a", {1});
  Must(store_->Compact(3, {}));
  Reclaim(1e9);
  EXPECT_EQ(Late(), "b3 b2 a2 a1 ");
  EXPECT_EQ(Late("replica: 'a'"), "a2 a1 ");
  EXPECT_EQ(Late("revision: 2"), "b2 a2 ");
  EXPECT_EQ(Late("from_ms: 220 to_ms: 230"), "b2 a2 ");
  EXPECT_EQ(Late("from_ms: 150 to_ms: 199"), "a1 ");
  EXPECT_EQ(Late("from_ms: 151 to_ms: 199"), "");
  AddLate("c", {4});
  AddLate("c", {5, 6}, /*kept=*/2);
  EXPECT_EQ(Late(), "c6 c5 ");
}

TEST_P(StoreTest, OfVersion2IsCopiedAndUpgraded) {
  store_.reset();
  place_.Run("DROP TABLE late; DROP TABLE links");
  place_.SetFormat(2);
  const Place copy("sqlite");
  EXPECT_EQ(Must(CopyStore(place_.location, copy.location)).newest, 3);
  store_ = Must(OpenStore(place_.location));
  EXPECT_THAT(Contents(1), UnorderedElementsAre("a1", "b1"));
  AddLate("a", {1});
  EXPECT_EQ(Late(), "a1 ");
}

TEST_P(StoreTest, IsCopiedWholeWhileInUse) {
  AddLate("a", {1, 2});
  Must(store_->Compact(1, SavedPhase(5)));
  Must(store_->WriteTimeMark({4e12}));
  const Place sqlite("sqlite");
  const Place postgres("postgres");
  const std::string source = place_.location;
  for (const Place* to : {&sqlite, &postgres}) {
    const RevisionRange copied = Must(CopyStore(source, to->location));
    EXPECT_EQ(copied.oldest, 1);
    EXPECT_EQ(copied.newest, 3);
    EXPECT_EQ(ErrorOf(CopyStore(source, to->location)).code, ErrorCode::kAlreadyExists);

    const auto original = std::exchange(store_, Must(OpenStore(to->location)));
    EXPECT_THAT(Contents(1), UnorderedElementsAre("a1", "b1"));
    EXPECT_THAT(Contents(3), UnorderedElementsAre("a2"));
    EXPECT_EQ(Must(store_->FindRequest("two")).value().commit_id(), 72);
    EXPECT_FALSE(Must(store_->FindRequest("")));
    EXPECT_EQ(RunOf("match").states().at(0).state().phase_ms(), 5);
    EXPECT_EQ(Must(store_->RevisionAt(20)), 2);
    EXPECT_EQ(Late(), "a2 a1 ");
    EXPECT_GE(Must(store_->ReadTimeMark()).ceiling_ms, 4e12);
    Must(store_->Append(Parse<v1::Commit>("revision: 4 effect_ms: 40 deletes: 'a'")));
    EXPECT_THAT(Contents(4), testing::IsEmpty());
  }
}

TEST_P(StoreTest, IsNotMadeByCopyingFromIt) {
  const Place missing(GetParam());
  const Place to("sqlite");
  EXPECT_EQ(ErrorOf(CopyStore(missing.location, to.location)).code, ErrorCode::kNotFound);
  EXPECT_FALSE(std::filesystem::exists(to.location));
}

INSTANTIATE_TEST_SUITE_P(In, StoreTest, testing::Values("sqlite", "postgres"),
                         [](const auto& kind) { return kind.param; });

}  // namespace
}  // namespace curvecast
