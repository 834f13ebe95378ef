#include "curvecast/server/store/postgres.h"

#include <libpq-fe.h>
#include <poll.h>

#include <algorithm>
#include <bit>
#include <cerrno>
#include <limits>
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

std::string FirstLine(std::string_view message) {
  return std::string(message.substr(0, message.find('\n')));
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

Failure Postgres::Disconnect(std::string_view reason) {
  const std::string message =
      FirstLine(reason.empty() ? PQerrorMessage(connection_.get()) : reason);
  connection_.reset();
  return Fail(ErrorCode::kUnavailable, "the database is out of reach: {}", message);
}

Result<> Postgres::Connect() {
  // A database that has restarted has closed the connection. Its last words come before the end.
  for (int i = 0; i < 2 && connection_ && Await(connection_.get(), POLLIN, 0); ++i) {
    if (PQconsumeInput(connection_.get()) == 0) connection_.reset();
  }
  if (connection_) return {};
  if (in_transaction_) return Disconnect("the connection was lost");

  // libpq's message about a bad URL would quote it, password and all.
  const std::string_view address = std::string_view(url_).substr(url_.find("://") + 3);
  const size_t at = address.rfind('@', address.find_last_of('?'));
  if (at != address.npos && address.find_first_of("/@") < at) {
    return InvalidArgument(R"(write "/" as %2F and "@" as %40 in a user's name or password)");
  }
  PQconninfoOption* parsed = PQconninfoParse(url_.c_str(), nullptr);
  if (parsed == nullptr) return InvalidArgument("it is not a URL that libpq can read");
  PQconninfoFree(parsed);

  // The URL comes last, so it may override these.
  const char* const keys[] = {
      "connect_timeout",           "tcp_user_timeout", "target_session_attrs",
      "fallback_application_name", "dbname",           nullptr};
  const char* const values[] = {"3", "5000", "read-write", "curvecast", url_.c_str(), nullptr};
  connection_.reset(PQconnectdbParams(keys, values, /*expand_dbname=*/1));
  if (PQstatus(connection_.get()) != CONNECTION_OK) return Disconnect();
  PQsetNoticeProcessor(
      connection_.get(), [](void*, const char*) {}, nullptr);
  if (PQsetnonblocking(connection_.get(), 1) != 0) return Disconnect();
  if (PQsendQuery(connection_.get(), setup_.c_str()) == 0) return Disconnect();
  Result<> set_up = TakeResults(nullptr);
  if (!set_up) connection_.reset();
  return set_up;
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
      outcome = Fail(ErrorCode::kUnavailable, "the database failed: {}",
                     FirstLine(PQresultErrorMessage(result.get())));
    }
    for (int row = 0; outcome && on_row && row < PQntuples(result.get()); ++row) {
      outcome = on_row(PostgresRow(result.get(), row));
    }
  }
}

Result<> Postgres::Execute(const char* sql, std::initializer_list<Argument> arguments,
                           const RowSink& on_row) {
  if (auto connected = Connect(); !connected) return connected;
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

std::string WithoutSecrets(std::string_view url) {
  const size_t start = url.find("://") + 3;
  std::string_view rest = url.substr(start);
  // A password may hold a "?", and a parameter an "@": in doubt, show nothing.
  const size_t at = rest.rfind('@');
  if (at != rest.npos) rest = rest.find('?') < at ? "" : rest.substr(at + 1);
  return fmt::format("{}{}", url.substr(0, start), rest.substr(0, rest.find('?')));
}

}  // namespace curvecast
