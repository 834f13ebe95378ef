#include "curvecast/server/store/sqlite.h"

#include <sqlite3.h>

#include <algorithm>
#include <cstring>
#include <limits>

namespace curvecast {
namespace {

constexpr int kBusyTimeoutMs = 5'000;

int Bind(sqlite3_stmt* statement, int index, const Sqlite::Argument& argument) {
  if (const auto* integer = std::get_if<uint64_t>(&argument)) {
    constexpr uint64_t kLargest = std::numeric_limits<int64_t>::max();
    return sqlite3_bind_int64(statement, index, static_cast<int64_t>(std::min(*integer, kLargest)));
  }
  if (const auto* real = std::get_if<double>(&argument)) {
    return sqlite3_bind_double(statement, index, *real);
  }
  // A null pointer would bind NULL instead of an empty blob.
  const auto bytes = std::get<std::string_view>(argument);
  return sqlite3_bind_blob64(statement, index, bytes.empty() ? "" : bytes.data(), bytes.size(),
                             SQLITE_STATIC);
}

class SqliteRow final : public Sql::Row {
 public:
  explicit SqliteRow(sqlite3_stmt* statement) : statement_(statement) {}

  [[nodiscard]] bool IsNull(int column) const override {
    return sqlite3_column_type(statement_, column) == SQLITE_NULL;
  }
  [[nodiscard]] uint64_t Integer(int column) const override {
    return sqlite3_column_int64(statement_, column);
  }
  [[nodiscard]] double Real(int column) const override {
    return sqlite3_column_double(statement_, column);
  }
  [[nodiscard]] std::string_view Bytes(int column) const override {
    const auto* data = static_cast<const char*>(sqlite3_column_blob(statement_, column));
    return {data, static_cast<size_t>(sqlite3_column_bytes(statement_, column))};
  }

 private:
  sqlite3_stmt* statement_;
};

}  // namespace

void Sqlite::Closer::operator()(sqlite3* database) const { sqlite3_close_v2(database); }

void Sqlite::Closer::operator()(sqlite3_stmt* statement) const { sqlite3_finalize(statement); }

Result<Sqlite> Sqlite::Open(const std::filesystem::path& file, bool read_only) {
  const int mode = read_only ? SQLITE_OPEN_READONLY : SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE;
  sqlite3* database = nullptr;
  const int code = sqlite3_open_v2(file.c_str(), &database, mode | SQLITE_OPEN_NOMUTEX, nullptr);
  Sqlite sqlite;
  sqlite.database_.reset(database);
  if (code != SQLITE_OK) return sqlite.LastError();
  sqlite3_busy_timeout(database, kBusyTimeoutMs);
  return sqlite;
}

Result<> Sqlite::RunScript(const char* sql) {
  if (sqlite3_exec(database_.get(), sql, nullptr, nullptr, nullptr) != SQLITE_OK)
    return LastError();
  return {};
}

Result<> Sqlite::Execute(const char* sql, std::initializer_list<Argument> arguments,
                         const RowSink& on_row) {
  auto& statement = statements_[sql];
  if (!statement) {
    sqlite3_stmt* prepared = nullptr;
    if (sqlite3_prepare_v2(database_.get(), sql, -1, &prepared, nullptr) != SQLITE_OK) {
      return LastError();
    }
    statement.reset(prepared);
  }
  int index = 0;
  for (const Argument& argument : arguments) {
    if (Bind(statement.get(), ++index, argument) != SQLITE_OK) return LastError();
  }

  Result<> result;
  int code = SQLITE_DONE;
  while (result && (code = sqlite3_step(statement.get())) == SQLITE_ROW) {
    if (on_row) result = on_row(SqliteRow(statement.get()));
  }
  if (result && code != SQLITE_DONE) result = LastError();
  sqlite3_reset(statement.get());
  return result;
}

Result<> Sqlite::Transaction(const std::function<Result<>()>& work) {
  auto done = Run("BEGIN").and_then(work).and_then([this] { return Run("COMMIT"); });
  // Some errors roll back by themselves. The first error is the one worth reporting.
  if (!done && sqlite3_get_autocommit(database_.get()) == 0) std::ignore = Run("ROLLBACK");
  return done;
}

Result<> Sqlite::Allocate(uint64_t bytes) {
  // SQLite heeds the hint only for a file that grows in chunks.
  int chunk_bytes = 4096;
  auto hint = static_cast<sqlite3_int64>(bytes);
  sqlite3_file_control(database_.get(), "main", SQLITE_FCNTL_CHUNK_SIZE, &chunk_bytes);
  if (sqlite3_file_control(database_.get(), "main", SQLITE_FCNTL_SIZE_HINT, &hint) == SQLITE_OK) {
    return {};
  }
  return Fail(ErrorCode::kUnavailable, "the store failed: its file cannot grow");
}

Result<> Sqlite::EmptyLog() {
  // Publishes wait meanwhile.
  constexpr int kReaderTimeoutMs = 200;
  sqlite3_busy_timeout(database_.get(), kReaderTimeoutMs);
  const int code = sqlite3_wal_checkpoint_v2(database_.get(), "main", SQLITE_CHECKPOINT_TRUNCATE,
                                             nullptr, nullptr);
  sqlite3_busy_timeout(database_.get(), kBusyTimeoutMs);
  if (code == SQLITE_BUSY) {
    return Fail(ErrorCode::kUnavailable, "a backup or another long read is under way");
  }
  return code == SQLITE_OK ? Result<>() : LastError();
}

Failure Sqlite::LastError() const {
  const int code = sqlite3_errcode(database_.get());
  const char* message = sqlite3_errmsg(database_.get());
  if (code == SQLITE_CORRUPT || code == SQLITE_NOTADB) {
    return Fail(ErrorCode::kDataLoss, "the store is damaged: {}", message);
  }
  const int cause =
      code == SQLITE_IOERR || code == SQLITE_CANTOPEN ? sqlite3_system_errno(database_.get()) : 0;
  return Fail(ErrorCode::kUnavailable, "the store failed: {}{}", message,
              cause != 0 ? fmt::format(" ({})", std::strerror(cause)) : "");
}

}  // namespace curvecast
