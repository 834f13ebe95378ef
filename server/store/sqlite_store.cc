#include "curvecast/server/store/sqlite_store.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <limits>
#include <mutex>
#include <utility>

#include "curvecast/core/world/commit.h"
#include "curvecast/core/world/record.h"
#include "curvecast/server/store/sqlite.h"

namespace curvecast {
namespace {

constexpr uint64_t kApplicationId = 0x43757276;  // "Curv"
constexpr uint64_t kFormatVersion = 1;
constexpr uint64_t kForever = std::numeric_limits<int64_t>::max();

// `commits` holds each commit without its puts. `versions` holds the puts, each with the revision
// that replaced or deleted it, so that reading the newest catalog skips all of history.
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

// Makes the tables in a new file, and checks the format of an old one.
Result<> Prepare(Sqlite& database) {
  uint64_t application = 0;
  uint64_t version = 0;
  uint64_t tables = 0;
  auto read = database.Run(
      "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_schema) "
      "FROM pragma_application_id, pragma_user_version",
      {}, [&](const Sqlite::Row& row) -> Result<> {
        application = row.Integer(0);
        version = row.Integer(1);
        tables = row.Integer(2);
        return {};
      });
  if (!read) return read;
  if (tables > 0 && application != kApplicationId) {
    return Fail(ErrorCode::kFailedPrecondition, "its database was not made by Curvecast");
  }
  if (tables > 0 && version != kFormatVersion) {
    return Fail(ErrorCode::kFailedPrecondition,
                "it has format version {}, and this server reads version {}; use a newer server",
                version, kFormatVersion);
  }
  // Vacuuming lets a compaction give space back. It can only be turned on in a new file.
  auto set = tables > 0 ? Result<>() : database.RunScript("PRAGMA auto_vacuum = INCREMENTAL");
  if (set) set = database.RunScript("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL");
  if (!set || tables > 0) return set;
  const std::string script = fmt::format("{} PRAGMA application_id = {}; PRAGMA user_version = {}",
                                         kSchema, kApplicationId, kFormatVersion);
  return database.Transaction([&] { return database.RunScript(script.c_str()); });
}

class SqliteStore final : public Store {
 public:
  SqliteStore(FolderLock lock, Sqlite writer, Sqlite reader)
      : lock_(std::move(lock)), writer_(std::move(writer)), reader_(std::move(reader)) {}

  Result<std::optional<RevisionRange>> Range() const override {
    const std::lock_guard lock(reading_);
    return ReadRange();
  }

  Result<> Append(const v1::Commit& commit) override {
    const std::lock_guard lock(writing_);
    return writer_.Transaction([&] { return Write(commit); });
  }

  Result<v1::Commit> ReadSnapshot(uint64_t revision) const override {
    return ReadWhole(revision,
                     [&](v1::Commit& commit) { return ReadReplacedBy(kForever, commit); });
  }

  Result<v1::Commit> ReadUndo(uint64_t revision, uint64_t later) const override {
    return ReadWhole(revision, [&](v1::Commit& commit) {
      const auto remove = [&](const Sqlite::Row& row) -> Result<> {
        commit.add_deletes(std::string(row.Bytes(0)));
        return {};
      };
      return ReadReplacedBy(later, commit).and_then([&] {
        return reader_.Run(
            "SELECT DISTINCT name FROM versions WHERE revision > ? AND revision <= ?",
            {revision, later}, remove);
      });
    });
  }

  Result<v1::Commit> ReadCommit(uint64_t revision) const override {
    return ReadWhole(revision, [&](v1::Commit& commit) {
      // Compaction may have taken some of the oldest revision's puts.
      v1::Commit before;
      return ReadHeader(revision - 1, before).and_then([&] {
        return reader_.Run("SELECT record FROM versions WHERE revision = ? ORDER BY name",
                           {revision}, PutsInto(commit));
      });
    });
  }

  Result<> ReadHeaders(uint64_t before,
                       const std::function<bool(v1::Commit)>& visit) const override {
    const std::lock_guard lock(reading_);
    bool wanted = true;
    auto read = reader_.Run("SELECT record FROM commits WHERE revision < ? ORDER BY revision DESC",
                            {before}, [&](const Sqlite::Row& row) -> Result<> {
                              v1::Commit header;
                              if (auto ok = FromRecord(row.Bytes(0), header); !ok) return ok;
                              wanted = visit(std::move(header));
                              return wanted ? Result<>() : Failure(Error{});  // Ends the query.
                            });
    return wanted ? read : Result<>();
  }

  Result<std::optional<v1::Commit>> FindRequest(std::string_view id) const override {
    // A publish asks this, and must not wait behind the reading of an old snapshot.
    const std::lock_guard lock(writing_);
    std::optional<v1::Commit> found;
    auto read = writer_.Run(
        "SELECT record FROM commits WHERE request_id = ?", {id},
        [&](const Sqlite::Row& row) { return FromRecord(row.Bytes(0), found.emplace()); });
    if (!read) return Forward(read);
    return found;
  }

  Result<> Compact(uint64_t oldest) override {
    const std::lock_guard lock(writing_);
    return writer_.Transaction([&] {
      return writer_.Run("DELETE FROM commits WHERE revision < ?", {oldest})
          .and_then([&] { return writer_.Run("DELETE FROM versions WHERE until <= ?", {oldest}); })
          .and_then([&] { return writer_.Run("PRAGMA incremental_vacuum"); });
    });
  }

  Result<uint64_t> RevisionAt(double server_ms) const override {
    const std::lock_guard lock(reading_);
    Result<uint64_t> revision = Fail(
        ErrorCode::kOutOfRange, "server time {} is before the oldest revision kept", server_ms);
    auto read = reader_.Run(
        "SELECT revision FROM commits WHERE effect_ms <= ? "
        "ORDER BY effect_ms DESC, revision DESC LIMIT 1",
        {server_ms}, [&](const Sqlite::Row& row) -> Result<> {
          revision = row.Integer(0);
          return {};
        });
    if (!read) return Forward(read);
    return revision;
  }

  Result<TimeMark> ReadTimeMark() const override {
    const std::lock_guard lock(reading_);
    TimeMark mark;
    auto read = reader_.Run("SELECT ceiling_ms, boot_id, offset_ms FROM time_mark", {},
                            [&](const Sqlite::Row& row) -> Result<> {
                              mark = {row.Real(0), std::string(row.Bytes(1)), row.Real(2)};
                              return {};
                            });
    if (!read) return Forward(read);
    return mark;
  }

  Result<> WriteTimeMark(const TimeMark& mark) override {
    const std::lock_guard lock(writing_);
    return writer_.Run("UPDATE time_mark SET ceiling_ms = ?, boot_id = ?, offset_ms = ?",
                       {mark.ceiling_ms, mark.boot_id, mark.offset_ms});
  }

 private:
  static Sqlite::RowSink PutsInto(v1::Commit& commit) {
    return
        [&commit](const Sqlite::Row& row) { return FromRecord(row.Bytes(0), *commit.add_puts()); };
  }

  // The header of `revision`, and what `complete` adds to it, from one state of the file.
  Result<v1::Commit> ReadWhole(uint64_t revision,
                               const std::function<Result<>(v1::Commit&)>& complete) const {
    const std::lock_guard lock(reading_);
    v1::Commit commit;
    auto read = reader_.Transaction(
        [&] { return ReadHeader(revision, commit).and_then([&] { return complete(commit); }); });
    if (!read) return Forward(read);
    return commit;
  }

  // Gives `commit`, in place of its deletes, those assets of its revision that are gone by `later`.
  Result<> ReadReplacedBy(uint64_t later, v1::Commit& commit) const {
    commit.clear_deletes();
    return reader_.Run(
        "SELECT record FROM versions INDEXED BY versions_by_end "
        "WHERE until > ?1 AND until <= ?2 AND revision <= ?1",
        {commit.revision(), later}, PutsInto(commit));
  }

  Result<std::optional<RevisionRange>> ReadRange() const {
    std::optional<RevisionRange> range;
    auto read = reader_.Run(
        "SELECT (SELECT min(revision) FROM commits), (SELECT max(revision) FROM commits)", {},
        [&](const Sqlite::Row& row) -> Result<> {
          if (!row.IsNull(0)) range = RevisionRange{row.Integer(0), row.Integer(1)};
          return {};
        });
    if (!read) return Forward(read);
    return range;
  }

  Result<> ReadHeader(uint64_t revision, v1::Commit& commit) const {
    bool found = false;
    auto read = reader_.Run("SELECT record FROM commits WHERE revision = ?", {revision},
                            [&](const Sqlite::Row& row) {
                              found = true;
                              return FromRecord(row.Bytes(0), commit);
                            });
    if (!read || found) return read;
    const auto range = ReadRange();
    if (!range) return Forward(range);
    const RevisionRange kept = range->value_or(RevisionRange{});
    return Fail(ErrorCode::kOutOfRange, "revision {} is not kept; the store has {} to {}", revision,
                kept.oldest, kept.newest);
  }

  Result<> Write(const v1::Commit& commit) {
    const uint64_t revision = commit.revision();
    const auto retire = [&](const std::string& name) {
      return writer_.Run("UPDATE versions SET until = ? WHERE until = ? AND name = ?",
                         {revision, kForever, name});
    };
    for (const std::string& name : commit.deletes()) {
      if (auto done = retire(name); !done) return done;
    }
    for (const v1::StoredAsset& stored : commit.puts()) {
      const std::string& name = stored.spec().name();
      auto done = retire(name).and_then([&] {
        return writer_.Run("INSERT INTO versions VALUES (?, ?, ?, ?)",
                           {revision, name, kForever, ToRecord(stored)});
      });
      if (!done) return done;
    }
    return writer_.Run(
        "INSERT INTO commits VALUES (?, ?, nullif(?, x''), ?)",
        {revision, commit.effect_ms(), commit.request_id(), ToRecord(WithoutPuts(commit))});
  }

  FolderLock lock_;
  mutable std::mutex writing_;
  mutable Sqlite writer_;
  mutable std::mutex reading_;
  mutable Sqlite reader_;
};

bool HasBytes(const std::filesystem::path& file) {
  std::error_code missing;
  return std::filesystem::file_size(file, missing) > 0 && !missing;
}

Result<std::unique_ptr<Store>> Open(const std::filesystem::path& folder) {
  std::error_code error;
  std::filesystem::create_directories(folder, error);
  if (error) return Fail(ErrorCode::kFailedPrecondition, "{}", error.message());
  auto lock = FolderLock::Take(folder);
  if (!lock) return Forward(lock);

  const std::filesystem::path file = folder / "catalog.sqlite";
  // SQLite would take this for a new database, and delete the log with the only copy of the data.
  if (!HasBytes(file) && HasBytes(file.string() + "-wal")) {
    return Fail(ErrorCode::kDataLoss,
                "it is damaged: catalog.sqlite is empty or missing, but its log is not");
  }
  auto writer = Sqlite::Open(file);
  if (!writer) return Forward(writer);
  if (auto prepared = Prepare(*writer); !prepared) return Forward(prepared);
  auto reader = Sqlite::Open(file);
  if (!reader) return Forward(reader);
  return std::make_unique<SqliteStore>(std::move(*lock), std::move(*writer), std::move(*reader));
}

}  // namespace

Result<std::unique_ptr<Store>> OpenSqliteStore(const std::filesystem::path& folder) {
  auto store = Open(folder);
  if (!store) return Forward(store, "cannot open the store " + folder.string());
  return store;
}

}  // namespace curvecast
