#include "curvecast/server/store/sqlite_store.h"

#include <algorithm>
#include <utility>

#include "curvecast/core/world/revisions/commit.h"
#include "curvecast/core/world/revisions/record.h"
#include "curvecast/server/store/sqlite.h"
#include "curvecast/server/store/sqlite_folder.h"

namespace curvecast {
namespace {

constexpr uint64_t kApplicationId = 0x43757276;  // "Curv"

// Version 1, and what makes each next version of that.
constexpr const char* kSchema = R"(
  CREATE TABLE commits (
    revision INTEGER PRIMARY KEY, effect_ms REAL NOT NULL, request_id BLOB, record BLOB NOT NULL);
  CREATE INDEX commits_by_effect ON commits (effect_ms);
  CREATE INDEX commits_by_request ON commits (request_id) WHERE request_id IS NOT NULL;
  CREATE TABLE versions (
    revision INTEGER NOT NULL, name BLOB NOT NULL, until INTEGER NOT NULL, record BLOB NOT NULL,
    UNIQUE (revision, name));
  CREATE INDEX versions_by_end ON versions (until, name, revision);
  CREATE TABLE time_mark (ceiling_ms REAL NOT NULL, boot_id BLOB NOT NULL, offset_ms REAL NOT NULL);
  INSERT INTO time_mark VALUES (0, x'', 0);
)";
constexpr const char* kUpgrades[kStoreFormat - 1] = {R"(
  CREATE TABLE runs (
    oldest INTEGER NOT NULL, clock BLOB NOT NULL, record BLOB NOT NULL, UNIQUE (oldest, clock));
  CREATE INDEX versions_by_name ON versions (name, until, revision);
  CREATE TABLE head (oldest INTEGER NOT NULL);
  INSERT INTO head SELECT coalesce(min(revision), 0) FROM commits;
  PRAGMA user_version = 2;
)",
                                                     R"(
  CREATE TABLE late (
    number INTEGER PRIMARY KEY, report BLOB NOT NULL UNIQUE, revision INTEGER NOT NULL,
    replica BLOB NOT NULL, effect_ms REAL NOT NULL, heard_ms REAL NOT NULL, record BLOB NOT NULL);
  PRAGMA user_version = 3;
)",
                                                     R"(
  CREATE TABLE links (
    name BLOB NOT NULL, revision INTEGER NOT NULL, root INTEGER NOT NULL, room INTEGER NOT NULL,
    record BLOB NOT NULL, UNIQUE (name, revision));
  PRAGMA user_version = 4;
)"};

// The log shrinks back to its usual size after a large publish. Some builds of SQLite overwrite
// each page that they free, which would make the log as large as what a compaction deletes.
constexpr const char* kWriterSetup = R"(
  PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL;
  PRAGMA journal_size_limit = 8388608; PRAGMA secure_delete = FAST;
)";

// Publishes leave this much of the disk for a compaction to work in.
constexpr uint64_t kSpareBytes = 1 << 20;

// Makes the tables in a new file, and checks and upgrades an old one.
Result<> Prepare(Sqlite& database, Access access) {
  uint64_t application = 0;
  uint64_t version = 0;
  uint64_t tables = 0;
  auto read = database.Run(
      "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_schema) "
      "FROM pragma_application_id, pragma_user_version",
      {}, [&](const Sql::Row& row) -> Result<> {
        application = row.Integer(0);
        version = row.Integer(1);
        tables = row.Integer(2);
        return {};
      });
  if (!read) return read;
  if (tables > 0 && application != kApplicationId) {
    return Fail(ErrorCode::kFailedPrecondition, "its database was not made by Curvecast");
  }
  if (auto known = CheckFormat(version); tables > 0 && !known) return known;
  if (access == Access::kRead) return {};
  // Vacuuming lets a compaction give space back. It can only be turned on in a new file.
  auto set = tables > 0 ? Result<>() : database.RunScript("PRAGMA auto_vacuum = INCREMENTAL");
  if (set) set = database.RunScript(kWriterSetup);
  if (!set || (tables > 0 && version == kStoreFormat)) return set;
  std::string script =
      tables > 0 ? "" : fmt::format("{} PRAGMA application_id = {};", kSchema, kApplicationId);
  for (uint64_t from = tables > 0 ? version : 1; from < kStoreFormat; ++from)
    script += kUpgrades[from - 1];
  return database.Transaction([&] { return database.RunScript(script.c_str()); });
}

struct SqliteConnections {
  Sqlite writer;
  Sqlite reader;
};

Result<SqliteConnections> ConnectTo(SqliteFolder& folder, Access access) {
  auto writer = Sqlite::Open(folder.database(), access == Access::kRead);
  if (!writer) return Forward(writer);
  if (auto prepared = Prepare(*writer, access); !prepared) return Forward(prepared);
  auto reader = Sqlite::Open(folder.database(), access == Access::kRead);
  if (!reader) return Forward(reader);
  // A connection opens the log when it first reads, and by then that may have been removed.
  for (Sqlite* connection : {&*writer, &*reader}) {
    if (auto read = connection->Run("PRAGMA user_version"); !read) return Forward(read);
  }
  folder.RememberFiles();
  return SqliteConnections{std::move(*writer), std::move(*reader)};
}

// A base of the store, so that the folder's lock outlives the connections.
struct FolderHolder {
  std::unique_ptr<SqliteFolder> folder_;
};

class SqliteStore final : private FolderHolder, public SqlStore {
 public:
  SqliteStore(std::unique_ptr<SqliteFolder> folder, SqliteConnections connections)
      : FolderHolder{std::move(folder)},
        SqlStore(std::make_unique<Sqlite>(std::move(connections.writer)),
                 std::make_unique<Sqlite>(std::move(connections.reader)),
                 "SELECT record, name, revision FROM versions INDEXED BY versions_by_end "
                 "WHERE until > $1 AND until <= $2 AND revision <= $1") {}

  Result<> AppendWith(const v1::Commit& commit, Puts puts) override {
    const std::lock_guard lock(writing_);
    return Change(
        [&] { return Write(commit, puts).and_then([&] { return MakeRoom(kSpareBytes); }); });
  }

  Result<> Compact(uint64_t oldest, std::span<const v1::SavedRun> runs) override {
    const std::lock_guard lock(writing_);
    std::ignore = writer().EmptyLog();  // On a full disk, that is all the room there is.
    return Change([&]() -> Result<> {
      for (const v1::SavedRun& run : runs) {
        auto saved = writer_->Run("INSERT OR IGNORE INTO runs VALUES (?, ?, ?)",
                                  {oldest, run.clock(), ToRecord(run)});
        if (!saved) return saved;
      }
      return writer_->Run("UPDATE head SET oldest = max(oldest, ?)", {oldest})
          .and_then([&] { return writer_->Run("DELETE FROM runs WHERE oldest < ?", {oldest}); })
          .and_then([&] { return MakeRoom(0); });
    });
  }

  Result<> AddLate(std::span<const v1::LateRecord> records, uint64_t kept) override {
    const std::lock_guard lock(writing_);
    return Change([&]() -> Result<> {
      for (const v1::LateRecord& record : records) {
        if (auto added = InsertLate(record); !added) return added;
      }
      return writer_
          ->Run("DELETE FROM late WHERE number <= (SELECT max(number) FROM late) - ?", {kept})
          .and_then([&] { return MakeRoom(kSpareBytes); });
    });
  }

  Result<TimeMark> ReadTimeMark() const override {
    const std::lock_guard lock(reading_);
    return ReadMark(*reader_);
  }

  Result<> WriteTimeMark(const TimeMark& mark) override {
    const std::lock_guard lock(writing_);
    return CheckInPlace().and_then([&] { return WriteMark(mark); });
  }

  Result<> CheckInPlace() const override { return folder_->CheckFiles(); }

  Result<> PutBack() override {
    const std::scoped_lock lock(writing_, reading_);
    if (CheckInPlace()) return {};
    // If the database's own file is still there, this makes it whole.
    std::ignore = writer().EmptyLog();
    const auto copy_into = [&](const std::filesystem::path& file) {
      return writer_->Run("VACUUM INTO CAST(? AS TEXT)", {file.native()});
    };
    auto connections =
        folder_->Refill(copy_into).and_then([&] { return ConnectTo(*folder_, Access::kWrite); });
    if (!connections) return Forward(connections);
    writer() = std::move(connections->writer);
    reader() = std::move(connections->reader);
    return {};
  }

 private:
  Sqlite& writer() { return static_cast<Sqlite&>(*writer_); }
  Sqlite& reader() { return static_cast<Sqlite&>(*reader_); }

  // A transaction that commits only where the next start will find it. If it fails, it gives back
  // the room that it took.
  Result<> Change(const std::function<Result<>()>& work) {
    if (auto in_place = CheckInPlace(); !in_place) return in_place;
    const uint64_t bytes_before = folder_->DatabaseBytes();
    auto done =
        writer_->Transaction([&] { return work().and_then([&] { return CheckInPlace(); }); });
    if (done || done.error().code != ErrorCode::kUnavailable || !CheckInPlace()) return done;
    std::error_code ignored;
    if (folder_->DatabaseBytes() > bytes_before) {
      std::filesystem::resize_file(folder_->database(), bytes_before, ignored);
    }
    std::ignore = writer().EmptyLog();
    return done;
  }

  // Gives the pages that this transaction adds their room in the database's file. Otherwise a disk
  // that fills up would leave a log that cannot be emptied, and so no way to compact.
  Result<> MakeRoom(uint64_t spare_bytes) {
    // As tables, these two would take several times as long.
    const auto needed = writer_->ReadInteger("PRAGMA page_size").and_then([&](uint64_t size) {
      return writer_->ReadInteger("PRAGMA page_count").map([&](uint64_t n) { return n * size; });
    });
    if (!needed) return Forward(needed);
    const uint64_t present = folder_->DatabaseBytes();
    if (*needed <= present) return {};
    if (folder_->FreeBytes() < *needed - present + spare_bytes) {
      return Fail(ErrorCode::kUnavailable,
                  "the store failed: its disk is full; free some room, or compact it");
    }
    return writer().Allocate(*needed);
  }

  const char* DeleteVersionsQuery() const override {
    return "DELETE FROM versions WHERE rowid IN (SELECT rowid FROM versions "
           "WHERE until <= (SELECT oldest FROM head) LIMIT $1) RETURNING until";
  }

  // Each step starts with an empty log, and is sized for the room that is left.
  Result<bool> TakeStep(const ReclaimStep& step) override {
    // A row or a page touches a few pages in each tree that refers to it.
    constexpr uint64_t kLogBytesEach = 32 << 10;
    bool found = false;
    auto done = CheckInPlace().and_then([&] { return writer().EmptyLog(); }).and_then([&] {
      const uint64_t most =
          std::clamp<uint64_t>(folder_->FreeBytes() / kLogBytesEach, 1, kLargestStep);
      return Change([&] { return step(most).map([&](bool any) { found = any; }); });
    });
    return done.map([&] { return found; });
  }

  Result<bool> Shrink(uint64_t most) override {
    constexpr const char* kCount = "PRAGMA freelist_count";
    const auto before = writer_->ReadInteger(kCount);
    if (!before) return Forward(before);
    return writer()
        .RunScript(fmt::format("PRAGMA incremental_vacuum({})", most).c_str())
        .and_then([&] { return writer_->ReadInteger(kCount); })
        .map([&](uint64_t after) { return after < *before; });
  }

  const char* FormatQuery() const override { return "PRAGMA user_version"; }

  Result<double> ReadCeilingMs(Sql& connection) const override {
    return ReadMark(connection).map([](const TimeMark& mark) { return mark.ceiling_ms; });
  }

  Result<> FinishCopy(const v1::Commit& /*newest*/, double ceiling_ms) override {
    return WriteMark({ceiling_ms});
  }

  // Out of WAL mode, a backup can be read where nothing can be written. A server turns it back on.
  void AfterCopy() override {
    // The mode cannot change while another connection has the log open.
    auto unused = Sqlite::Open(folder_->database());
    if (!unused) return;
    const std::lock_guard lock(reading_);
    reader() = std::move(*unused);
    std::ignore = writer_->Run("PRAGMA journal_mode = DELETE");
    folder_->RememberFiles();
  }

  static Result<TimeMark> ReadMark(Sql& connection) {
    TimeMark mark;
    auto read = connection.Run("SELECT ceiling_ms, boot_id, offset_ms FROM time_mark", {},
                               [&](const Sql::Row& row) -> Result<> {
                                 mark = {row.Real(0), std::string(row.Bytes(1)), row.Real(2)};
                                 return {};
                               });
    if (!read) return Forward(read);
    return mark;
  }

  Result<> WriteMark(const TimeMark& mark) {
    return writer_->Run("UPDATE time_mark SET ceiling_ms = ?, boot_id = ?, offset_ms = ?",
                        {mark.ceiling_ms, mark.boot_id, mark.offset_ms});
  }

  Result<> Write(const v1::Commit& commit, Puts puts) {
    const uint64_t revision = commit.revision();
    const auto retire = [&](const std::string& name) {
      return writer_->Run("UPDATE versions SET until = ? WHERE until = ? AND name = ?",
                          {revision, kForever, name});
    };
    for (const std::string& name : commit.deletes()) {
      if (auto done = retire(name); !done) return done;
    }
    for (const v1::StoredAsset* put : puts) {
      const std::string& name = put->spec().name();
      const Result<Kept> kept = Keep(revision, *put);
      if (!kept) return Forward(kept);
      auto done = retire(name).and_then([&] {
        return writer_->Run(
            "INSERT INTO versions VALUES (?, ?, ?, ?)",
            {revision, name, kForever, kept->root ? std::string_view() : kept->record});
      });
      if (done && kept->root) {
        done = writer_->Run("INSERT INTO links VALUES (?, ?, ?, ?, ?)",
                            {name, revision, *kept->root, kept->room, kept->record});
      }
      if (!done) return done;
    }
    return writer_->Run(
        "INSERT INTO commits VALUES (?, ?, nullif(?, x''), ?)",
        {revision, commit.effect_ms(), commit.request_id(), ToRecord(WithoutPuts(commit))});
  }
};

Result<std::unique_ptr<SqlStore>> Open(const std::filesystem::path& path, Access access) {
  auto folder = std::make_unique<SqliteFolder>(path);
  if (access == Access::kWrite) {
    if (auto claimed = folder->Claim(); !claimed) return Forward(claimed);
  }

  const bool is_new = folder->DatabaseBytes() == 0;
  // SQLite would take this for a new database, and delete the log with the only copy of the data.
  if (is_new && folder->LogBytes() > 0) {
    return Fail(ErrorCode::kDataLoss,
                "it is damaged: catalog.sqlite is empty or missing, but its log is not");
  }
  if (is_new) {
    if (access == Access::kRead) return Fail(ErrorCode::kNotFound, "it holds no catalog");
    if (auto made = folder->MakeDatabase(); !made) return Forward(made);
  }
  auto connections = ConnectTo(*folder, access);
  if (!connections) return Forward(connections);
  return std::make_unique<SqliteStore>(std::move(folder), std::move(*connections));
}

}  // namespace

Result<std::unique_ptr<SqlStore>> OpenSqliteStore(const std::filesystem::path& folder,
                                                  Access access) {
  auto store = Open(folder, access);
  if (!store) return Forward(store, "cannot open the store " + folder.string());
  return store;
}

}  // namespace curvecast
