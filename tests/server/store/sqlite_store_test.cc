#include "curvecast/server/store/sqlite_store.h"

#include <gmock/gmock.h>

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

  ScratchFolder folder_;
  std::filesystem::path file_ = folder_.path() / "catalog.sqlite";
  std::unique_ptr<Store> store_ = Must(OpenSqliteStore(folder_.path()));
};

TEST_F(SqliteStoreTest, IsForOneServerAtATime) {
  EXPECT_THAT(ErrorOf(OpenSqliteStore(folder_.path())).message, HasSubstr("another server"));
}

TEST_F(SqliteStoreTest, LeavesANewerFormatUntouched) {
  CloseAndRun("PRAGMA user_version = 3");
  const std::string before = ReadWholeFile(file_);
  EXPECT_THAT(ErrorOf(OpenSqliteStore(folder_.path())).message, HasSubstr("format version 3"));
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

TEST_F(SqliteStoreTest, NoticesADamagedRecord) {
  CloseAndRun("UPDATE versions SET record = CAST(replace(record, 'a', 'z') AS BLOB)");
  store_ = Must(OpenSqliteStore(folder_.path()));
  EXPECT_EQ(ErrorOf(store_->ReadSnapshot(0)).code, ErrorCode::kDataLoss);
}

}  // namespace
}  // namespace curvecast
