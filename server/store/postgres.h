#pragma once

#include <memory>
#include <span>
#include <string>

#include "curvecast/server/store/sql.h"

struct pg_conn;

namespace curvecast {

// A connection to PostgreSQL that is made on first use, and again after it is lost. Rows may hold
// only bigint, double precision and bytea. Every failure is kUnavailable, and a database that stays
// silent for `patience_ms` counts as lost.
class Postgres final : public Sql {
 public:
  // `setup` holds statements to run on each new connection.
  Postgres(std::string url, std::string setup, int patience_ms)
      : url_(std::move(url)), setup_(std::move(setup)), patience_ms_(patience_ms) {}

  // Runs statements that are separated by semicolons, as one transaction.
  [[nodiscard]] Result<> RunScript(const std::string& sql);
  [[nodiscard]] Result<> Transaction(const std::function<Result<>()>& work) override;

  // Returns when a notification has come since the last call, or after `timeout_ms`.
  void AwaitNotification(int timeout_ms);

  // The argument for a parameter that is written as `$1::bytea[]`.
  [[nodiscard]] static std::string PackList(std::span<const std::string> items);

 private:
  struct Closer {
    void operator()(pg_conn* connection) const;
  };

  [[nodiscard]] Result<> Execute(const char* sql, std::initializer_list<Argument> arguments,
                                 const RowSink& on_row) override;
  [[nodiscard]] Result<> Connect();
  [[nodiscard]] Result<> AwaitResult();
  [[nodiscard]] Result<> TakeResults(const RowSink& on_row);
  [[nodiscard]] Failure Disconnect(std::string_view reason = {});

  std::string url_;
  std::string setup_;
  int patience_ms_;
  std::unique_ptr<pg_conn, Closer> connection_;
  bool in_transaction_ = false;
};

// `url` without its password or parameters, for messages.
[[nodiscard]] std::string WithoutSecrets(std::string_view url);

}  // namespace curvecast
