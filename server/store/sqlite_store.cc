#include "curvecast/server/store/sqlite_store.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <optional>
#include <utility>

#include "curvecast/core/world/revisions/commit.h"
#include "curvecast/core/world/revisions/record.h"
#include "curvecast/server/store/sqlite.h"

namespace curvecast {
namespace {

constexpr uint64_t kApplicationId = 0x43757276;  // "Curv"

// Version 1, and what makes that version 2.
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
constexpr const char* kUpgrade = R"(
  CREATE TABLE runs (
    oldest INTEGER NOT NULL, clock BLOB NOT NULL, record BLOB NOT NULL, UNIQUE (oldest, clock));
  CREATE INDEX versions_by_name ON versions (name, until, revision);
  PRAGMA user_version = 2;
)";

// An exclusive lock on a folder. The system drops it when the process dies.
class FolderLock {
 public:
  static Result<FolderLock> Take(const std::filesystem::path& folder) {
    FolderLock lock(open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
    if (lock.descriptor_ >= 0 && flock(lock.descriptor_, LOCK_EX | LOCK_NB) == 0) return lock;
    return Fail(ErrorCode::kFailedPrecondition, "{}",
                errno == EWOULDBLOCK ? "another server is using it" : std::strerror(errno));
  }

  FolderLock(FolderLock&& other) noexcept : descriptor_(std::exchange(other.descriptor_, -1)) {}
  ~FolderLock() {
    if (descriptor_ >= 0) close(descriptor_);
  }

 private:
  explicit FolderLock(int descriptor) : descriptor_(descriptor) {}

  int descriptor_;
};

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
  if (set) set = database.RunScript("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL");
  if (!set || (tables > 0 && version == kStoreFormat)) return set;
  const std::string script = tables > 0 ? kUpgrade
                                        : fmt::format("{} PRAGMA application_id = {}; {}", kSchema,
                                                      kApplicationId, kUpgrade);
  return database.Transaction([&] { return database.RunScript(script.c_str()); });
}

class SqliteStore final : private std::optional<FolderLock>, public SqlStore {
 public:
  // The lock is a base so that it outlives the connections.
  SqliteStore(std::optional<FolderLock> lock, Sqlite writer, Sqlite reader)
      : std::optional<FolderLock>(std::move(lock)),
        SqlStore(std::make_unique<Sqlite>(std::move(writer)),
                 std::make_unique<Sqlite>(std::move(reader)),
                 "SELECT record FROM versions INDEXED BY versions_by_end "
                 "WHERE until > $1 AND until <= $2 AND revision <= $1") {}

  Result<> Append(const v1::Commit& commit) override {
    const std::lock_guard lock(writing_);
    return writer_->Transaction([&] { return Write(commit); });
  }

  Result<> Compact(uint64_t oldest, std::span<const v1::SavedRun> runs) override {
    const std::lock_guard lock(writing_);
    return writer_->Transaction([&]() -> Result<> {
      for (const v1::SavedRun& run : runs) {
        auto saved = writer_->Run("INSERT OR IGNORE INTO runs VALUES (?, ?, ?)",
                                  {oldest, run.clock(), ToRecord(run)});
        if (!saved) return saved;
      }
      return writer_->Run("DELETE FROM commits WHERE revision < ?", {oldest})
          .and_then([&] { return writer_->Run("DELETE FROM runs WHERE oldest < ?", {oldest}); })
          .and_then([&] { return writer_->Run("DELETE FROM versions WHERE until <= ?", {oldest}); })
          .and_then([&] { return writer_->Run("PRAGMA incremental_vacuum"); });
    });
  }

  Result<TimeMark> ReadTimeMark() const override {
    const std::lock_guard lock(reading_);
    return ReadMark(*reader_);
  }

  Result<> WriteTimeMark(const TimeMark& mark) override {
    const std::lock_guard lock(writing_);
    return WriteMark(mark);
  }

 private:
  const char* FormatQuery() const override { return "PRAGMA user_version"; }

  Result<double> ReadCeilingMs(Sql& connection) const override {
    return ReadMark(connection).map([](const TimeMark& mark) { return mark.ceiling_ms; });
  }

  Result<> FinishCopy(const v1::Commit& /*newest*/, double ceiling_ms) override {
    return WriteMark({ceiling_ms});
  }

  // Out of WAL mode, a backup can be read where nothing can be written. A server turns it back on.
  void AfterCopy() override { std::ignore = writer_->Run("PRAGMA journal_mode = DELETE"); }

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

  Result<> Write(const v1::Commit& commit) {
    const uint64_t revision = commit.revision();
    const auto retire = [&](const std::string& name) {
      return writer_->Run("UPDATE versions SET until = ? WHERE until = ? AND name = ?",
                          {revision, kForever, name});
    };
    for (const std::string& name : commit.deletes()) {
      if (auto done = retire(name); !done) return done;
    }
    for (const v1::StoredAsset& stored : commit.puts()) {
      const std::string& name = stored.spec().name();
      auto done = retire(name).and_then([&] {
        return writer_->Run("INSERT INTO versions VALUES (?, ?, ?, ?)",
                            {revision, name, kForever, ToRecord(stored)});
      });
      if (!done) return done;
    }
    return writer_->Run(
        "INSERT INTO commits VALUES (?, ?, nullif(?, x''), ?)",
        {revision, commit.effect_ms(), commit.request_id(), ToRecord(WithoutPuts(commit))});
  }
};

bool HasBytes(const std::filesystem::path& file) {
  std::error_code missing;
  return std::filesystem::file_size(file, missing) > 0 && !missing;
}

Result<FolderLock> MakeAndLock(const std::filesystem::path& folder) {
  std::error_code error;
  std::filesystem::create_directories(folder, error);
  if (error) return Fail(ErrorCode::kFailedPrecondition, "{}", error.message());
  return FolderLock::Take(folder);
}

Result<std::unique_ptr<SqlStore>> Open(const std::filesystem::path& folder, Access access) {
  std::optional<FolderLock> lock;
  if (access == Access::kWrite) {
    auto taken = MakeAndLock(folder);
    if (!taken) return Forward(taken);
    lock.emplace(std::move(*taken));
  }

  const std::filesystem::path file = folder / "catalog.sqlite";
  // SQLite would take this for a new database, and delete the log with the only copy of the data.
  if (!HasBytes(file) && HasBytes(file.string() + "-wal")) {
    return Fail(ErrorCode::kDataLoss,
                "it is damaged: catalog.sqlite is empty or missing, but its log is not");
  }
  if (!HasBytes(file) && access == Access::kRead) {
    return Fail(ErrorCode::kNotFound, "it holds no catalog");
  }
  auto writer = Sqlite::Open(file, access == Access::kRead);
  if (!writer) return Forward(writer);
  if (auto prepared = Prepare(*writer, access); !prepared) return Forward(prepared);
  auto reader = Sqlite::Open(file, access == Access::kRead);
  if (!reader) return Forward(reader);
  return std::make_unique<SqliteStore>(std::move(lock), std::move(*writer), std::move(*reader));
}

}  // namespace

Result<std::unique_ptr<SqlStore>> OpenSqliteStore(const std::filesystem::path& folder,
                                                  Access access) {
  auto store = Open(folder, access);
  if (!store) return Forward(store, "cannot open the store " + folder.string());
  return store;
}

}  // namespace curvecast
