#include "curvecast/server/store/postgres.h"

#include <libpq-fe.h>
#include <poll.h>

#include <algorithm>
#include <bit>
#include <cerrno>
#include <limits>
#include <random>
#include <vector>

namespace curvecast {
namespace {

// The numbers of PostgreSQL's built-in types, which never change.
constexpr Oid kBytea = 17;
constexpr Oid kBigint = 20;
constexpr Oid kDouble = 701;
constexpr Oid kByteaArray = 1001;

constexpr int kBinary = 1;

std::string BigEndian(uint64_t number, int bytes) {
  std::string encoded;
  for (int i = bytes - 1; i >= 0; --i) encoded += static_cast<char>(number >> (8 * i));
  return encoded;
}

// The SQLSTATE of a write to a server that takes none.
constexpr std::string_view kReadOnlyState = "25006";

uint64_t NewSessionTag() {
  std::random_device random;
  return std::uniform_int_distribution<uint64_t>(1, std::numeric_limits<int64_t>::max())(random);
}

PGconn* ConnectToHost(const std::string& url, const char* kind) {
  // The URL comes last, so it may override these.
  const char* const keys[] = {
      "connect_timeout",           "tcp_user_timeout", "target_session_attrs",
      "fallback_application_name", "dbname",           nullptr};
  const char* const values[] = {"3", "5000", kind, "curvecast", url.c_str(), nullptr};
  return PQconnectdbParams(keys, values, /*expand_dbname=*/1);
}

std::string_view ErrorField(const PGresult* result, int field) {
  const char* text = PQresultErrorField(result, field);
  return text != nullptr ? text : "";
}

class PostgresRow final : public Sql::Row {
 public:
  PostgresRow(const PGresult* result, int row) : result_(result), row_(row) {}

  [[nodiscard]] bool IsNull(int column) const override {
    return PQgetisnull(result_, row_, column) != 0;
  }
  [[nodiscard]] uint64_t Integer(int column) const override {
    uint64_t number = 0;
    for (const char byte : Bytes(column)) number = number << 8U | static_cast<unsigned char>(byte);
    return number;
  }
  [[nodiscard]] double Real(int column) const override {
    return std::bit_cast<double>(Integer(column));
  }
  [[nodiscard]] std::string_view Bytes(int column) const override {
    return {PQgetvalue(result_, row_, column),
            static_cast<size_t>(PQgetlength(result_, row_, column))};
  }

 private:
  const PGresult* result_;
  int row_;
};

// A statement's arguments as libpq takes them.
struct Parameters {
  Parameters(std::string_view sql, std::initializer_list<Sql::Argument> arguments) {
    numbers.reserve(arguments.size());
    for (const Sql::Argument& argument : arguments) {
      if (const auto* integer = std::get_if<uint64_t>(&argument)) {
        constexpr uint64_t kLargest = std::numeric_limits<int64_t>::max();
        Add(kBigint, numbers.emplace_back(BigEndian(std::min(*integer, kLargest), 8)));
      } else if (const auto* real = std::get_if<double>(&argument)) {
        Add(kDouble, numbers.emplace_back(BigEndian(std::bit_cast<uint64_t>(*real), 8)));
      } else {
        const bool is_list = sql.find(fmt::format("${}::bytea[]", types.size() + 1)) != sql.npos;
        Add(is_list ? kByteaArray : kBytea, std::get<std::string_view>(argument));
      }
    }
  }

  void Add(Oid type, std::string_view bytes) {
    types.push_back(type);
    // A null pointer would stand for NULL.
    values.push_back(bytes.empty() ? "" : bytes.data());
    lengths.push_back(static_cast<int>(bytes.size()));
    formats.push_back(kBinary);
  }

  std::vector<std::string> numbers;
  std::vector<Oid> types;
  std::vector<const char*> values;
  std::vector<int> lengths;
  std::vector<int> formats;
};

bool Await(const PGconn* connection, short events, int timeout_ms) {
  pollfd wait{PQsocket(connection), events, 0};
  const int ready = poll(&wait, 1, timeout_ms);
  return ready > 0 || (ready < 0 && errno == EINTR);
}

}  // namespace

void Postgres::Closer::operator()(pg_conn* connection) const { PQfinish(connection); }

Postgres::Postgres(std::shared_ptr<PostgresDatabase> database, std::string setup, int patience_ms)
    : database_(std::move(database)),
      setup_(std::move(setup)),
      patience_ms_(patience_ms),
      tag_(NewSessionTag()) {}

Failure Postgres::Disconnect(std::string_view reason) {
  Failure failure = database_->Report("the database is out of reach",
                                      reason.empty() ? PQerrorMessage(connection_.get()) : reason);
  connection_.reset();
  return failure;
}

Result<> Postgres::Connect() {
  // A database that has restarted has closed the connection. Its last words come before the end.
  for (int i = 0; i < 2 && connection_ && Await(connection_.get(), POLLIN, 0); ++i) {
    if (PQconsumeInput(connection_.get()) == 0) connection_.reset();
  }
  if (!in_transaction_ && server_ != database_->server()) connection_.reset();
  if (connection_) return {};
  if (in_transaction_) return Disconnect("the connection was lost");

  connection_.reset(ConnectToHost(database_->url(), "read-write"));
  if (database_->only_read() && PQstatus(connection_.get()) != CONNECTION_OK) {
    connection_.reset(ConnectToHost(database_->url(), "any"));
  }
  if (PQstatus(connection_.get()) != CONNECTION_OK) return Disconnect();
  PQsetNoticeProcessor(
      connection_.get(), [](void*, const char*) {}, nullptr);
  if (PQsetnonblocking(connection_.get(), 1) != 0) return Disconnect();
  Result<> begun = BeginSession();
  if (!begun) connection_.reset();
  return begun;
}

Result<> Postgres::BeginSession() {
  if (auto ended = server_ != 0 ? EndFormerSessions() : Result<>(); !ended) return ended;
  if (PQsendQuery(connection_.get(), setup_.c_str()) == 0) return Disconnect();
  return TakeResults(nullptr).and_then([&] {
    return Query(
        "SELECT (date_part('epoch', pg_postmaster_start_time()) * 1e6)::bigint, "
        "pg_advisory_lock_shared($1)",
        {tag_}, [&](const Row& row) -> Result<> {
          server_ = row.Integer(0);
          database_->set_server(server_);
          return {};
        });
  });
}

// A session that is stuck, or whose network failed, does not see its client leave. One that waits
// for a standby is spared, since ending it would show every node a commit that a failover may lose.
// It keeps this connection's place until the standby is back.
Result<> Postgres::EndFormerSessions() {
  bool waiting = false;
  auto asked = Query(R"(
    SELECT CASE WHEN wait_event IS DISTINCT FROM 'SyncRep' THEN pg_terminate_backend(pid) END
    FROM pg_stat_activity WHERE pid IN (
      SELECT pid FROM pg_locks WHERE locktype = 'advisory' AND pid <> pg_backend_pid()
        AND ((classid::bigint << 32) | objid::bigint) = $1))",
                     {tag_}, [&](const Row& row) -> Result<> {
                       waiting = waiting || row.IsNull(0);
                       return {};
                     });
  if (waiting) return Disconnect("an earlier write still waits for a synchronous standby");
  // A role that may not end sessions must still be able to connect.
  return connection_ ? Result<>() : asked;
}

Result<> Postgres::AwaitResult() {
  PGconn* connection = connection_.get();
  while (true) {
    const int unsent = PQflush(connection);
    if (unsent < 0) return Disconnect();
    if (unsent == 0 && PQisBusy(connection) == 0) return {};
    if (!Await(connection, unsent != 0 ? POLLIN | POLLOUT : POLLIN, patience_ms_)) {
      return Disconnect("it does not answer");
    }
    if (PQconsumeInput(connection) == 0) return Disconnect();
  }
}

Result<> Postgres::TakeResults(const RowSink& on_row) {
  Result<> outcome;
  while (true) {
    if (auto ready = AwaitResult(); !ready) return ready;
    const std::unique_ptr<PGresult, void (*)(PGresult*)> result(PQgetResult(connection_.get()),
                                                                PQclear);
    if (!result) return outcome;
    if (PQstatus(connection_.get()) != CONNECTION_OK) return Disconnect();
    if (outcome && PQresultStatus(result.get()) == PGRES_FATAL_ERROR) {
      const std::string_view reason = ErrorField(result.get(), PG_DIAG_MESSAGE_PRIMARY);
      // libpq looks for the writable host only when it connects.
      if (ErrorField(result.get(), PG_DIAG_SQLSTATE) == kReadOnlyState) return Disconnect(reason);
      outcome = database_->Report("the database failed",
                                  reason.empty() ? PQresultErrorMessage(result.get()) : reason);
    }
    for (int row = 0; outcome && on_row && row < PQntuples(result.get()); ++row) {
      outcome = on_row(PostgresRow(result.get(), row));
    }
  }
}

Result<> Postgres::Execute(const char* sql, std::initializer_list<Argument> arguments,
                           const RowSink& on_row) {
  return Connect().and_then([&] { return Query(sql, arguments, on_row); });
}

Result<> Postgres::Query(const char* sql, std::initializer_list<Argument> arguments,
                         const RowSink& on_row) {
  const Parameters parameters(sql, arguments);
  if (PQsendQueryParams(connection_.get(), sql, static_cast<int>(arguments.size()),
                        parameters.types.data(), parameters.values.data(),
                        parameters.lengths.data(), parameters.formats.data(), kBinary) == 0) {
    return Disconnect();
  }
  // Otherwise libpq would gather all the rows in memory first.
  PQsetSingleRowMode(connection_.get());
  return TakeResults(on_row);
}

Result<> Postgres::RunScript(const std::string& sql) {
  if (auto connected = Connect(); !connected) return connected;
  if (PQsendQuery(connection_.get(), sql.c_str()) == 0) return Disconnect();
  return TakeResults(nullptr);
}

Result<> Postgres::Transaction(const std::function<Result<>()>& work) {
  if (auto begun = Run("BEGIN ISOLATION LEVEL REPEATABLE READ"); !begun) return begun;
  in_transaction_ = true;
  Result<> done = work().and_then([this] { return Run("COMMIT"); });
  if (!done) std::ignore = Run("ROLLBACK");
  in_transaction_ = false;
  return done;
}

void Postgres::AwaitNotification(int timeout_ms) {
  const auto take_all = [this] {
    bool any = false;
    for (; PGnotify* notification = PQnotifies(connection_.get()); any = true) {
      PQfreemem(notification);
    }
    return any;
  };
  if (!Connect()) {
    poll(nullptr, 0, timeout_ms);
  } else if (!take_all() && Await(connection_.get(), POLLIN, timeout_ms) && Connect()) {
    take_all();
  }
}

std::string Postgres::PackList(std::span<const std::string> items) {
  // One dimension, no NULLs, the type and number of the items, and the index of the first.
  std::string packed = BigEndian(1, 4) + BigEndian(0, 4) + BigEndian(kBytea, 4) +
                       BigEndian(items.size(), 4) + BigEndian(1, 4);
  for (const std::string& item : items) packed.append(BigEndian(item.size(), 4)).append(item);
  return packed;
}

}  // namespace curvecast
