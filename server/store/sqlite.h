#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <initializer_list>
#include <map>
#include <memory>
#include <string_view>
#include <variant>

#include "curvecast/core/result.h"

struct sqlite3;
struct sqlite3_stmt;

namespace curvecast {

// One connection to an SQLite file. For one thread at a time.
class Sqlite {
 public:
  // Text is bound as a blob, so that it compares as bytes.
  using Argument = std::variant<uint64_t, double, std::string_view>;

  // The current row of a query. What it returns lives until the next row.
  class Row {
   public:
    explicit Row(sqlite3_stmt* statement) : statement_(statement) {}
    [[nodiscard]] bool IsNull(int column) const;
    [[nodiscard]] uint64_t Integer(int column) const;
    [[nodiscard]] double Real(int column) const;
    [[nodiscard]] std::string_view Bytes(int column) const;

   private:
    sqlite3_stmt* statement_;
  };
  using RowSink = std::function<Result<>(const Row&)>;

  // Creates the file if there is none.
  [[nodiscard]] static Result<Sqlite> Open(const std::filesystem::path& file);

  // Runs statements that are separated by semicolons.
  [[nodiscard]] Result<> RunScript(const char* sql);

  // Runs one statement. `sql` must be a literal: it is prepared once and remembered by address.
  [[nodiscard]] Result<> Run(const char* sql, std::initializer_list<Argument> arguments = {},
                             const RowSink& on_row = nullptr);

  // Commits what `work` does, or rolls it back if that fails. Its reads see one state of the file.
  [[nodiscard]] Result<> Transaction(const std::function<Result<>()>& work);

 private:
  struct Closer {
    void operator()(sqlite3* database) const;
    void operator()(sqlite3_stmt* statement) const;
  };

  [[nodiscard]] Failure LastError() const;

  std::unique_ptr<sqlite3, Closer> database_;
  std::map<const char*, std::unique_ptr<sqlite3_stmt, Closer>> statements_;
};

}  // namespace curvecast
