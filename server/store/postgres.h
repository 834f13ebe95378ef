#pragma once

#include <memory>
#include <span>
#include <string>

#include "curvecast/server/store/postgres_database.h"
#include "curvecast/server/store/sql.h"

struct pg_conn;

namespace curvecast {

// A connection to PostgreSQL that is made on first use, and again after it is lost. Rows may hold
// only bigint, double precision and bytea. Every failure is kUnavailable, and a database that stays
// silent for `patience_ms` counts as lost. It keeps one session on the server, not one for each
// attempt.
class Postgres final : public Sql {
 public:
  // `setup` holds statements to run on each new connection.
  Postgres(std::shared_ptr<PostgresDatabase> database, std::string setup, int patience_ms);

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
  [[nodiscard]] Result<> BeginSession();
  [[nodiscard]] Result<> EndFormerSessions();
  [[nodiscard]] Result<> Query(const char* sql, std::initializer_list<Argument> arguments,
                               const RowSink& on_row);
  [[nodiscard]] Result<> AwaitResult();
  [[nodiscard]] Result<> TakeResults(const RowSink& on_row);
  [[nodiscard]] Failure Disconnect(std::string_view reason = {});

  std::shared_ptr<PostgresDatabase> database_;
  std::string setup_;
  int patience_ms_;
  // Each of its sessions holds the advisory lock of this number, by which the next one finds it.
  uint64_t tag_;
  std::unique_ptr<pg_conn, Closer> connection_;
  // Which server it reached last, as PostgresDatabase names them. 0 before the first connection.
  uint64_t server_ = 0;
  bool in_transaction_ = false;
};

}  // namespace curvecast
