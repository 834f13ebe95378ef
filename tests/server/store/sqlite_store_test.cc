#include "curvecast/server/store/sqlite_store.h"

#include <gmock/gmock.h>
#include <sys/stat.h>

#include "curvecast/server/store/location.h"
#include "curvecast/server/store/sqlite.h"
#include "curvecast/tests/support/messages.h"
#include "curvecast/tests/support/scratch_folder.h"

namespace curvecast {
namespace {

using testing::HasSubstr;

class SqliteStoreTest : public testing::Test {
 protected:
  SqliteStoreTest() { Must(store_->Append(Parse<v1::Commit>("puts {spec {name: 'a'}}"))); }

  void CloseAndRun(const char* sql) {
    store_.reset();
    Must(Must(Sqlite::Open(file_)).RunScript(sql));
  }

  // Puts "a" again, with so many bytes.
  Result<> PutRevision(uint64_t revision, size_t bytes = 0) {
    auto commit = Parse<v1::Commit>("puts {spec {name: 'a'}}");
    commit.set_revision(revision);
    commit.mutable_puts(0)->add_runs()->set_clock(std::string(bytes, 'x'));
    return store_->Append(commit);
  }

  [[nodiscard]] uint64_t FolderBytes() const {
    uint64_t bytes = 0;
    for (const auto& file : std::filesystem::directory_iterator(folder_.path()))
      bytes += file.file_size();
    return bytes;
  }

  ScratchFolder folder_;
  std::filesystem::path file_ = folder_.path() / "catalog.sqlite";
  std::unique_ptr<Store> store_ = Must(OpenSqliteStore(folder_.path()));
};

TEST_F(SqliteStoreTest, IsForOneServerAtATime) {
  EXPECT_THAT(ErrorOf(OpenSqliteStore(folder_.path())).message, HasSubstr("another server"));
}

TEST_F(SqliteStoreTest, LeavesANewerFormatUntouched) {
  CloseAndRun("PRAGMA user_version = 5");
  const std::string before = ReadWholeFile(file_);
  EXPECT_THAT(ErrorOf(OpenSqliteStore(folder_.path())).message, HasSubstr("format version 5"));
  EXPECT_EQ(ReadWholeFile(file_), before);
}

TEST_F(SqliteStoreTest, LeavesAFileThatIsNoDatabaseUntouched) {
  store_.reset();
  const std::string text(4096, 'x');
  folder_.Write("catalog.sqlite", text);
  EXPECT_EQ(ErrorOf(OpenSqliteStore(folder_.path())).code, ErrorCode::kDataLoss);
  EXPECT_EQ(ReadWholeFile(file_), text);
}

TEST_F(SqliteStoreTest, KeepsTheLogOfATruncatedDatabase) {
  const ScratchFolder copy;
  std::filesystem::copy(folder_.path(), copy.path());
  copy.Write("catalog.sqlite", "");
  EXPECT_EQ(ErrorOf(OpenSqliteStore(copy.path())).code, ErrorCode::kDataLoss);
  EXPECT_EQ(ReadWholeFile(copy.path() / "catalog.sqlite-wal"),
            ReadWholeFile(file_.string() + "-wal"));
}

TEST_F(SqliteStoreTest, ABackupLeavesTheStoreOfAKilledServerUntouched) {
  const ScratchFolder killed;
  const ScratchFolder backup;
  std::filesystem::copy(folder_.path(), killed.path());
  Must(Must(OpenSqliteStore(backup.path()))
           ->CopyFrom(*Must(OpenSqliteStore(killed.path(), Access::kRead))));
  for (const char* name : {"catalog.sqlite", "catalog.sqlite-wal"}) {
    EXPECT_TRUE(ReadWholeFile(killed.path() / name) == ReadWholeFile(folder_.path() / name))
        << name;
  }
  // Byte 18 is 1 for a file that needs no log beside it to be read.
  EXPECT_EQ(ReadWholeFile(backup.path() / "catalog.sqlite")[18], 1);
}

TEST_F(SqliteStoreTest, RefusesWritesOnceAFileIsGoneUntilItIsPutBack) {
  uint64_t newest = 0;
  for (const char* name : {"", "catalog.sqlite", "catalog.sqlite-wal", "catalog.sqlite-shm"}) {
    SCOPED_TRACE(name);
    Must(PutRevision(++newest));
    std::filesystem::remove_all(folder_.path() / name);
    EXPECT_THAT(ErrorOf(PutRevision(newest + 1)).message, HasSubstr("removed"));
    EXPECT_FALSE(store_->WriteTimeMark({}));
    EXPECT_FALSE(store_->Compact(1, {}));
    EXPECT_EQ(Must(store_->Range()).value().newest, newest);

    Must(store_->PutBack());
    Must(PutRevision(++newest));
    EXPECT_THAT(ErrorOf(OpenSqliteStore(folder_.path())).message, HasSubstr("another server"));
    // This is what a kill would leave.
    const ScratchFolder copy;
    std::filesystem::copy(folder_.path(), copy.path());
    const auto reopened = Must(OpenSqliteStore(copy.path()));
    EXPECT_EQ(Must(reopened->Range()).value().newest, newest);
    EXPECT_EQ(Must(reopened->ReadSnapshot(0)).puts_size(), 1);
  }
}

TEST_F(SqliteStoreTest, CarriesOnWhenItsFolderIsMovedBack) {
  const ScratchFolder elsewhere;
  std::filesystem::rename(folder_.path(), elsewhere.path() / "moved");
  EXPECT_FALSE(PutRevision(1));
  std::filesystem::rename(elsewhere.path() / "moved", folder_.path());
  Must(PutRevision(1));
}

TEST_F(SqliteStoreTest, LeavesAloneAStoreThatHasTakenItsPlace) {
  std::filesystem::remove_all(folder_.path());
  auto other = Must(OpenSqliteStore(folder_.path()));
  Must(other->Append(Parse<v1::Commit>("commit_id: 7")));
  EXPECT_FALSE(PutRevision(1));
  EXPECT_THAT(ErrorOf(store_->PutBack()).message, HasSubstr("another server"));
  other.reset();
  EXPECT_THAT(ErrorOf(store_->PutBack()).message, HasSubstr("another store"));
  store_.reset();
  EXPECT_EQ(Must(Must(OpenSqliteStore(folder_.path()))->ReadSnapshot(0)).commit_id(), 7);
}

TEST_F(SqliteStoreTest, ReclaimingFreesTheRoomOnceABackupHasEndedAndAcrossARestart) {
  for (uint64_t revision = 1; revision <= 40; ++revision) Must(PutRevision(revision, 250'000));
  {
    Sqlite backup = Must(Sqlite::Open(file_, /*read_only=*/true));
    Must(backup.RunScript("BEGIN; SELECT count(*) FROM commits"));
    Must(store_->Compact(40, {}));
    EXPECT_THAT(ErrorOf(store_->Reclaim(0, [] { return false; })).message, HasSubstr("a backup"));
  }
  store_.reset();
  store_ = Must(OpenSqliteStore(folder_.path()));
  ASSERT_GT(FolderBytes(), 10'000'000);
  Must(store_->Reclaim(0, [] { return false; }));
  EXPECT_LT(FolderBytes(), 400'000);
  EXPECT_EQ(Must(store_->ReadSnapshot(40)).puts(0).runs(0).clock().size(), 250'000);
}

TEST_F(SqliteStoreTest, NewStoresAndBackupsAreForTheirOwnerAlone) {
  const ScratchFolder parent;
  const mode_t mask = umask(0);
  const auto store = Must(OpenSqliteStore(parent.path() / "store/"));
  Must(store->Append({}));
  Must(CopyStore(folder_.path(), parent.path() / "backup"));
  umask(mask);
  for (const auto& entry : std::filesystem::recursive_directory_iterator(parent.path())) {
    EXPECT_EQ(static_cast<int>(entry.status().permissions()), entry.is_directory() ? 0700 : 0600)
        << entry;
  }
}

TEST_F(SqliteStoreTest, NoticesADamagedRecord) {
  CloseAndRun("UPDATE versions SET record = CAST(replace(record, 'a', 'z') AS BLOB)");
  store_ = Must(OpenSqliteStore(folder_.path()));
  EXPECT_EQ(ErrorOf(store_->ReadSnapshot(0)).code, ErrorCode::kDataLoss);
}

}  // namespace
}  // namespace curvecast
