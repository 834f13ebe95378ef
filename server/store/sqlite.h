#pragma once

#include <filesystem>
#include <map>
#include <memory>

#include "curvecast/server/store/sql.h"

struct sqlite3;
struct sqlite3_stmt;

namespace curvecast {

// One connection to an SQLite file.
class Sqlite final : public Sql {
 public:
  // Unless it is `read_only`, it creates the file if there is none.
  [[nodiscard]] static Result<Sqlite> Open(const std::filesystem::path& file,
                                           bool read_only = false);

  // Runs statements that are separated by semicolons.
  [[nodiscard]] Result<> RunScript(const char* sql);

  [[nodiscard]] Result<> Transaction(const std::function<Result<>()>& work) override;

  // Makes the database's file at least this long, with room on the disk behind all of it.
  [[nodiscard]] Result<> Allocate(uint64_t bytes);

  // Moves the write-ahead log into the database, and cuts it to nothing. Fails soon if another
  // connection is still reading from it.
  [[nodiscard]] Result<> EmptyLog();

 private:
  struct Closer {
    void operator()(sqlite3* database) const;
    void operator()(sqlite3_stmt* statement) const;
  };

  [[nodiscard]] Result<> Execute(const char* sql, std::initializer_list<Argument> arguments,
                                 const RowSink& on_row) override;
  [[nodiscard]] Failure LastError() const;

  std::unique_ptr<sqlite3, Closer> database_;
  std::map<const char*, std::unique_ptr<sqlite3_stmt, Closer>> statements_;
};

}  // namespace curvecast
