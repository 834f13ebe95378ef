#pragma once

#include <cstdint>
#include <functional>
#include <initializer_list>
#include <string_view>
#include <variant>

#include "curvecast/core/result.h"

namespace curvecast {

// One connection to a database. For one thread at a time.
class Sql {
 public:
  // Text is passed as bytes, so that it compares as bytes. Integers stop at the largest int64_t.
  using Argument = std::variant<uint64_t, double, std::string_view>;

  // The current row of a query. What it returns lives until the next row.
  class Row {
   public:
    [[nodiscard]] virtual bool IsNull(int column) const = 0;
    [[nodiscard]] virtual uint64_t Integer(int column) const = 0;
    [[nodiscard]] virtual double Real(int column) const = 0;
    [[nodiscard]] virtual std::string_view Bytes(int column) const = 0;

   protected:
    ~Row() = default;
  };
  using RowSink = std::function<Result<>(const Row&)>;

  virtual ~Sql() = default;

  // Runs one statement, whose arguments first appear in the order $1, $2 and so on. `sql` must be
  // a literal: it may be prepared once and remembered by address.
  [[nodiscard]] Result<> Run(const char* sql, std::initializer_list<Argument> arguments = {},
                             const RowSink& on_row = nullptr) {
    return Execute(sql, arguments, on_row);
  }

  // The same, but gives the first column of the last row, or 0 if there is no row.
  [[nodiscard]] Result<uint64_t> ReadInteger(const char* sql,
                                             std::initializer_list<Argument> arguments = {}) {
    uint64_t number = 0;
    const auto take = [&](const Row& row) -> Result<> {
      number = row.Integer(0);
      return {};
    };
    return Execute(sql, arguments, take).map([&] { return number; });
  }

  // Commits what `work` does, or rolls it back if that fails. Its reads see one state of the data.
  [[nodiscard]] virtual Result<> Transaction(const std::function<Result<>()>& work) = 0;

 private:
  [[nodiscard]] virtual Result<> Execute(const char* sql, std::initializer_list<Argument> arguments,
                                         const RowSink& on_row) = 0;
};

}  // namespace curvecast
