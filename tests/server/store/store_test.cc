#include <gmock/gmock.h>

#include "curvecast/server/store/sqlite.h"
#include "curvecast/server/store/sqlite_store.h"
#include "curvecast/tests/support/messages.h"
#include "curvecast/tests/support/scratch_folder.h"

namespace curvecast {
namespace {

using testing::HasSubstr;
using testing::UnorderedElementsAre;

class StoreTest : public testing::Test {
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

  void CloseAndRun(const char* sql) {
    store_.reset();
    Must(Must(Sqlite::Open(file_)).RunScript(sql));
  }

  ScratchFolder folder_;
  std::filesystem::path file_ = folder_.path() / "catalog.sqlite";
  std::unique_ptr<Store> store_ = Must(OpenSqliteStore(folder_.path()));
};

TEST_F(StoreTest, KeepsEveryRevisionAcrossAReopening) {
  store_.reset();
  store_ = Must(OpenSqliteStore(folder_.path()));
  EXPECT_EQ(Must(store_->Range()).value().newest, 3);
  EXPECT_THAT(Contents(0), testing::IsEmpty());
  EXPECT_THAT(Contents(1), UnorderedElementsAre("a1", "b1"));
  EXPECT_THAT(Contents(2), UnorderedElementsAre("a2", "b1"));
  EXPECT_THAT(Contents(3), UnorderedElementsAre("a2"));
  EXPECT_EQ(Must(store_->ReadSnapshot(2)).commit_id(), 72);
  EXPECT_EQ(ErrorOf(store_->ReadSnapshot(4)).code, ErrorCode::kOutOfRange);
}

TEST_F(StoreTest, GivesBackCommitsAndHeaders) {
  EXPECT_EQ(Must(store_->ReadCommit(1)).puts_size(), 2);
  EXPECT_THAT(Must(store_->ReadCommit(3)).deletes(), UnorderedElementsAre("b"));
  EXPECT_EQ(Must(store_->FindRequest("two")).value().revision(), 2);
  EXPECT_FALSE(Must(store_->FindRequest("")));
  std::vector<uint64_t> seen;
  Must(store_->ReadHeaders(3, [&](const v1::Commit& header) {
    seen.push_back(header.revision());
    return seen.size() < 2;
  }));
  EXPECT_THAT(seen, testing::ElementsAre(2, 1));
}

TEST_F(StoreTest, CompactionKeepsWhatLaterRevisionsNeed) {
  Must(store_->Compact(2));
  EXPECT_EQ(Must(store_->Range()).value().oldest, 2);
  EXPECT_THAT(Contents(2), UnorderedElementsAre("a2", "b1"));
  EXPECT_TRUE(store_->ReadCommit(3));
  EXPECT_EQ(ErrorOf(store_->ReadCommit(2)).code, ErrorCode::kOutOfRange);
  EXPECT_EQ(ErrorOf(store_->ReadSnapshot(1)).code, ErrorCode::kOutOfRange);
}

TEST_F(StoreTest, FindsTheRevisionInEffect) {
  EXPECT_EQ(Must(store_->RevisionAt(19.9)), 0);
  EXPECT_EQ(Must(store_->RevisionAt(20)), 2);
  EXPECT_EQ(Must(store_->RevisionAt(1e15)), 3);
  EXPECT_EQ(ErrorOf(store_->RevisionAt(9)).code, ErrorCode::kOutOfRange);
}

TEST_F(StoreTest, AFailedAppendLeavesNothingBehind) {
  EXPECT_FALSE(
      store_->Append(Parse<v1::Commit>("revision: 3 deletes: 'a' puts {spec {name: 'c'}}")));
  EXPECT_THAT(Contents(3), UnorderedElementsAre("a2"));
}

TEST_F(StoreTest, IsForOneServerAtATime) {
  EXPECT_THAT(ErrorOf(OpenSqliteStore(folder_.path())).message, HasSubstr("another server"));
}

TEST_F(StoreTest, LeavesANewerFormatUntouched) {
  CloseAndRun("PRAGMA user_version = 2");
  const std::string before = ReadWholeFile(file_);
  EXPECT_THAT(ErrorOf(OpenSqliteStore(folder_.path())).message, HasSubstr("format version 2"));
  EXPECT_EQ(ReadWholeFile(file_), before);
}

TEST_F(StoreTest, LeavesAFileThatIsNoDatabaseUntouched) {
  store_.reset();
  const std::string text(4096, 'x');
  folder_.Write("catalog.sqlite", text);
  EXPECT_EQ(ErrorOf(OpenSqliteStore(folder_.path())).code, ErrorCode::kDataLoss);
  EXPECT_EQ(ReadWholeFile(file_), text);
}

TEST_F(StoreTest, KeepsTheLogOfATruncatedDatabase) {
  const ScratchFolder copy;
  std::filesystem::copy(folder_.path(), copy.path());
  copy.Write("catalog.sqlite", "");
  EXPECT_EQ(ErrorOf(OpenSqliteStore(copy.path())).code, ErrorCode::kDataLoss);
  EXPECT_EQ(ReadWholeFile(copy.path() / "catalog.sqlite-wal"),
            ReadWholeFile(file_.string() + "-wal"));
}

TEST_F(StoreTest, NoticesADamagedRecord) {
  CloseAndRun("UPDATE versions SET record = CAST(replace(record, 'a', 'z') AS BLOB)");
  store_ = Must(OpenSqliteStore(folder_.path()));
  EXPECT_EQ(ErrorOf(store_->ReadSnapshot(3)).code, ErrorCode::kDataLoss);
}

}  // namespace
}  // namespace curvecast
