#include "curvecast/server/store/postgres_store.h"

#include <random>
#include <vector>

#include "curvecast/core/world/revisions/commit.h"
#include "curvecast/core/world/revisions/record.h"
#include "curvecast/server/store/postgres.h"
#include "curvecast/server/store/postgres_url.h"
#include "curvecast/server/store/shared_store.h"
#include "curvecast/server/store/time_floor.h"

namespace curvecast {
namespace {

// How long the database may stay silent: over a large publish or a compaction, and otherwise.
constexpr int kBulkPatienceMs = 30'000;
constexpr int kPatienceMs = 5'000;

// The one row of `head` is the log's lock and its counter. A sequence would hand out revisions out
// of the order of their commits. Each change to it is a single statement, so no node can stop while
// it holds the row.
//
// Server time is the database's wall clock plus `offset_ms`, and at least `latest_ms`. When the
// wall clock is set back, the next Settle raises the offset.
//
// CREATE SCHEMA IF NOT EXISTS would need the right to make one even if an administrator has.
constexpr const char* kPostgresSchema = R"(
  SELECT pg_advisory_xact_lock(hashtext('curvecast'));
  DO $$ BEGIN
    IF NOT EXISTS (SELECT FROM pg_namespace WHERE nspname = 'curvecast') THEN
      CREATE SCHEMA curvecast;
    END IF;
  END $$;
  CREATE TABLE IF NOT EXISTS commits (
    revision bigint PRIMARY KEY, effect_ms float8 NOT NULL, request_id bytea, record bytea NOT NULL);
  CREATE INDEX IF NOT EXISTS commits_by_effect ON commits (effect_ms, revision);
  CREATE INDEX IF NOT EXISTS commits_by_request ON commits (request_id)
    WHERE request_id IS NOT NULL;
  CREATE TABLE IF NOT EXISTS versions (
    revision bigint, name bytea, until bigint NOT NULL, record bytea NOT NULL,
    PRIMARY KEY (revision, name));
  CREATE INDEX IF NOT EXISTS versions_by_end ON versions (until, name, revision);
  CREATE OR REPLACE FUNCTION wall_ms() RETURNS float8 LANGUAGE sql
    AS $$ SELECT date_part('epoch', clock_timestamp()) * 1000 $$;
  CREATE TABLE IF NOT EXISTS head (
    format bigint PRIMARY KEY, revision bigint, commit_id bytea NOT NULL DEFAULT '',
    oldest bigint NOT NULL DEFAULT 0, settled_ms float8 NOT NULL DEFAULT 0,
    turn bigint NOT NULL DEFAULT 0, turn_ends_ms float8 NOT NULL DEFAULT 0,
    offset_ms float8 NOT NULL DEFAULT 0, latest_ms float8 NOT NULL DEFAULT 0);
  INSERT INTO head (format) SELECT 1 WHERE NOT EXISTS (TABLE head);
)";
// What brings that, or a later version, up to date.
constexpr const char* kPostgresUpgrade = R"(
  SELECT pg_advisory_xact_lock(hashtext('curvecast'));
  CREATE TABLE IF NOT EXISTS runs (
    oldest bigint, clock bytea, record bytea NOT NULL, PRIMARY KEY (oldest, clock));
  CREATE INDEX IF NOT EXISTS versions_by_name ON versions (name, until, revision);
  CREATE TABLE IF NOT EXISTS late (
    number bigserial PRIMARY KEY, report bytea NOT NULL UNIQUE, revision bigint NOT NULL,
    replica bytea NOT NULL, effect_ms float8 NOT NULL, heard_ms float8 NOT NULL,
    record bytea NOT NULL);
  CREATE TABLE IF NOT EXISTS links (
    name bytea, revision bigint, root bigint NOT NULL, room bigint NOT NULL, record bytea NOT NULL,
    PRIMARY KEY (name, revision));
  UPDATE head SET format = 4 WHERE format < 4;
)";
constexpr const char* kFormatQuery = "SELECT max(format) FROM head";

// A session that waits for a lock does not see its client leave, so the database must give up
// before the node does. To change a row, a statement may wait for two locks in turn.
constexpr const char* kSetup =
    "SET search_path = curvecast; SET default_transaction_isolation = 'read committed';"
    "SET lock_timeout = '14s';";
constexpr const char* kBrief = "SET statement_timeout = '4500ms';";
// Whatever the database's default, a commit is on disk before it is acknowledged.
constexpr const char* kDurable =
    "SELECT set_config('synchronous_commit', 'on', false) "
    "WHERE current_setting('synchronous_commit') = 'off'";
// A crash may lose a turn or the last settling. That is safe: Append checks both the turn and its
// lease, and the settled time lies in the past by when the database is back.
constexpr const char* kHasty = "SET synchronous_commit = off";

// `turn` tells whether the node still has its turn, and the rest happens only if so. $11 has for
// each put its link's root and room, as text, or nothing if it has no link.
constexpr const char* kAppend = R"(
  WITH moved AS (
    UPDATE head SET revision = $1, commit_id = $2, turn = 0, turn_ends_ms = 0
    WHERE turn = $3 AND coalesce(revision + 1, 0) = $1
      AND (turn = 0 OR greatest(wall_ms() + offset_ms, latest_ms) < turn_ends_ms) RETURNING 1),
  retired AS (
    UPDATE versions SET until = $1
    WHERE until = $4 AND name = ANY($5::bytea[] || $6::bytea[]) AND EXISTS (TABLE moved)),
  puts AS (
    SELECT name, record, link FROM moved,
      unnest($6::bytea[], $7::bytea[], $11::bytea[]) AS given(name, record, link)),
  put AS (
    INSERT INTO versions
    SELECT $1, name, $4, CASE WHEN link = '' THEN record ELSE '' END FROM puts),
  linked AS (
    INSERT INTO links SELECT name, $1, parts[1]::bigint, parts[2]::bigint, record
    FROM puts, string_to_array(encode(link, 'escape'), ' ') AS parts WHERE link <> ''),
  logged AS (INSERT INTO commits SELECT $1, $8, nullif($9, ''), $10 FROM moved)
  SELECT pg_notify('curvecast', '') FROM moved)";

// A commit id has all 64 bits, and a bigint only 63.
std::string IdBytes(uint64_t commit_id) { return std::to_string(commit_id); }

Sql::RowSink HeadInto(std::optional<Head>& head) {
  return [&head](const Sql::Row& row) -> Result<> {
    head = Head{row.IsNull(0) ? std::nullopt : std::optional(row.Integer(0)),
                std::strtoull(std::string(row.Bytes(1)).c_str(), nullptr, 10), row.Integer(2),
                row.Real(3)};
    return {};
  };
}

Result<double> ReadTime(Sql& connection) {
  double time_ms = 0;
  return connection
      .Run("SELECT greatest(wall_ms() + offset_ms, latest_ms) FROM head", {},
           [&](const Sql::Row& row) -> Result<> {
             time_ms = row.Real(0);
             return {};
           })
      .map([&] { return time_ms; });
}

class PostgresStore final : public SqlStore, public SharedStore {
 public:
  PostgresStore(const std::shared_ptr<PostgresDatabase>& database, std::unique_ptr<Postgres> writer)
      : SqlStore(std::move(writer), std::make_unique<Postgres>(database, kSetup, kBulkPatienceMs),
                 "SELECT record, name, revision FROM versions "
                 "WHERE until > $1 AND until <= $2 AND revision <= $1"),
        control_(database, std::string(kSetup) + kBrief + kHasty, kPatienceMs),
        clock_(database, std::string(kSetup) + kBrief, kPatienceMs),
        listener_(database, "LISTEN curvecast", kPatienceMs) {}

  Result<> AppendWith(const v1::Commit& commit, Puts puts) override {
    const std::vector<std::string> deletes(commit.deletes().begin(), commit.deletes().end());
    std::vector<std::string> names;
    std::vector<std::string> records;
    std::vector<std::string> links;
    std::unique_lock lock(writing_);
    for (const v1::StoredAsset* put : puts) {
      Result<Kept> kept = Keep(commit.revision(), *put);
      if (!kept) return Forward(kept);
      names.push_back(put->spec().name());
      records.push_back(std::move(kept->record));
      links.push_back(kept->root ? fmt::format("{} {}", *kept->root, kept->room) : "");
    }
    bool appended = false;
    auto run = writer_->Run(kAppend,
                            {commit.revision(), IdBytes(commit.commit_id()), turn_, kForever,
                             Postgres::PackList(deletes), Postgres::PackList(names),
                             Postgres::PackList(records), commit.effect_ms(), commit.request_id(),
                             ToRecord(WithoutPuts(commit)), Postgres::PackList(links)},
                            [&](const Sql::Row& /*row*/) -> Result<> {
                              appended = true;
                              return {};
                            });
    lock.unlock();
    if (!run) return Landed(commit) ? Result<>() : run;
    if (!appended) return Fail(ErrorCode::kAborted, "another node has written to the log");
    turn_ = 0;
    return {};
  }

  Result<> Compact(uint64_t oldest, std::span<const v1::SavedRun> runs) override {
    std::vector<std::string> clocks;
    std::vector<std::string> records;
    for (const v1::SavedRun& run : runs) {
      clocks.push_back(run.clock());
      records.push_back(ToRecord(run));
    }
    const std::lock_guard lock(writing_);
    // The head comes last, so that no node waits for the rest.
    return writer_->Run(R"(
      WITH stale AS (DELETE FROM runs WHERE oldest < $1 RETURNING 1),
      saved AS (
        INSERT INTO runs SELECT $1, * FROM unnest($2::bytea[], $3::bytea[])
        ON CONFLICT DO NOTHING RETURNING 1)
      UPDATE head SET oldest = $1
      WHERE oldest < $1 AND (SELECT count(*) FROM stale) + (SELECT count(*) FROM saved) >= 0)",
                        {oldest, Postgres::PackList(clocks), Postgres::PackList(records)});
  }

  // One statement, since a publish on this node waits for it. Lists carry numbers as text.
  Result<> AddLate(std::span<const v1::LateRecord> records, uint64_t kept) override {
    std::vector<std::string> reports;
    std::vector<std::string> replicas;
    std::vector<std::string> numbers;
    std::vector<std::string> encoded;
    for (const v1::LateRecord& record : records) {
      reports.push_back(ReportKey(record));
      replicas.push_back(record.replica());
      numbers.push_back(fmt::format("{} {} {}", record.late().revision(), record.late().effect_ms(),
                                    HeardMs(record)));
      encoded.push_back(ToRecord(record));
    }
    const std::lock_guard lock(writing_);
    return writer_->Run(R"(
      WITH added AS (
        INSERT INTO late (report, revision, replica, effect_ms, heard_ms, record)
        SELECT report, parts[1]::bigint, replica, parts[2]::float8, parts[3]::float8, record
        FROM unnest($1::bytea[], $2::bytea[], $3::bytea[], $4::bytea[])
               WITH ORDINALITY AS given(report, replica, numbers, record, place),
             string_to_array(encode(numbers, 'escape'), ' ') AS parts
        ORDER BY place ON CONFLICT DO NOTHING RETURNING number)
      DELETE FROM late WHERE number <= (SELECT max(number) FROM added) - $5)",
                        {Postgres::PackList(reports), Postgres::PackList(replicas),
                         Postgres::PackList(numbers), Postgres::PackList(encoded), kept});
  }

  Result<TimeMark> ReadTimeMark() const override {
    const std::lock_guard lock(reading_);
    return ReadTime(*reader_).map([](double time_ms) { return TimeMark{time_ms}; });
  }

  Result<> WriteTimeMark(const TimeMark& mark) override {
    const std::lock_guard lock(writing_);
    return RaiseTime(mark.ceiling_ms);
  }

  Result<Head> Settle() override {
    std::optional<Head> head;
    const std::lock_guard lock(controlling_);
    auto run = control_.Run(R"(
      UPDATE head SET (offset_ms, latest_ms, turn, settled_ms) = (
        SELECT greatest(offset_ms, greatest(latest_ms, $1) - wall), now,
               CASE WHEN now < turn_ends_ms THEN turn ELSE 0 END,
               CASE WHEN now < turn_ends_ms THEN settled_ms ELSE now END
        FROM wall_ms() AS wall, greatest(wall + offset_ms, latest_ms, $1) AS now)
      RETURNING revision, commit_id, oldest, settled_ms)",
                            {floor_.Now()}, HeadInto(head));
    if (!run) return Forward(run);
    if (!head) return Fail(ErrorCode::kDataLoss, "the store is damaged: its table `head` is empty");
    floor_.Raise(head->settled_ms);
    return *head;
  }

  Result<std::optional<Head>> TakeTurn(double lease_ms) override {
    std::optional<Head> head;
    const std::lock_guard lock(controlling_);
    const uint64_t turn = std::uniform_int_distribution<uint64_t>(1, kForever)(random_);
    auto run = control_.Run(
        "UPDATE head SET turn = $1, turn_ends_ms = greatest(wall_ms() + offset_ms, latest_ms) + $2 "
        "WHERE greatest(wall_ms() + offset_ms, latest_ms) >= turn_ends_ms "
        "RETURNING revision, commit_id, oldest, settled_ms",
        {turn, lease_ms}, HeadInto(head));
    if (!run) return Forward(run);
    if (head) turn_ = turn;
    return head;
  }

  void EndTurn() override {
    if (turn_ == 0) return;
    const std::lock_guard lock(controlling_);
    // If this fails, the lease runs out by itself.
    std::ignore = control_.Run("UPDATE head SET turn = 0, turn_ends_ms = 0 WHERE turn = $1",
                               {std::exchange(turn_, 0)});
  }

  Result<double> ReadTimeMs() override {
    const std::lock_guard lock(timing_);
    const double least_ms = floor_.Now();
    return ReadTime(clock_).map([&](double time_ms) {
      floor_.Raise(time_ms);
      return std::max(time_ms, least_ms);
    });
  }

  // A write waits for the disk and the standbys to have all that came before it.
  Result<> AwaitDurable() override {
    const std::lock_guard lock(writing_);
    return writer_->Run("UPDATE head SET oldest = oldest");
  }

  void AwaitNews(int timeout_ms) override { listener_.AwaitNotification(timeout_ms); }

 private:
  const char* FormatQuery() const override { return kFormatQuery; }
  Result<double> ReadCeilingMs(Sql& connection) const override { return ReadTime(connection); }

  const char* DeleteVersionsQuery() const override {
    return "DELETE FROM versions WHERE ctid = ANY(ARRAY(SELECT ctid FROM versions "
           "WHERE until <= (SELECT oldest FROM head) ORDER BY until LIMIT $1)) RETURNING until";
  }

  // A node that starts meanwhile must not begin a catalog of its own.
  Result<> BeginCopy() override { return writer_->Run("LOCK TABLE head IN EXCLUSIVE MODE"); }

  Result<> FinishCopy(const v1::Commit& newest, double ceiling_ms) override {
    return writer_
        ->Run("UPDATE head SET revision = $1, commit_id = $2",
              {newest.revision(), IdBytes(newest.commit_id())})
        .and_then([&] { return RaiseTime(ceiling_ms); });
  }

  Result<> RaiseTime(double least_ms) {
    return writer_->Run(
        "UPDATE head SET offset_ms = greatest(offset_ms, $1 - wall_ms()), "
        "latest_ms = greatest(latest_ms, $1)",
        {least_ms});
  }

  // Whether a commit whose answer was lost is in the log, and durable.
  bool Landed(const v1::Commit& commit) {
    // Once the turn is over, a statement that is still on its way can no longer append.
    EndTurn();
    bool found = false;
    std::ignore = ReadHeaders(commit.revision() + 1, [&](const v1::Commit& header) {
      found = header.revision() == commit.revision() && header.commit_id() == commit.commit_id();
      return false;
    });
    return found && AwaitDurable();
  }

  std::mutex controlling_;
  Postgres control_;
  std::random_device random_;
  // The token of this node's turn, or 0.
  uint64_t turn_ = 0;

  // It remembers the time through an outage, after which the database's clock may be behind.
  TimeFloor floor_;
  std::mutex timing_;
  Postgres clock_;
  Postgres listener_;
};

// Makes the tables if there are none, and checks and upgrades the format.
Result<> Prepare(Postgres& database, Access access) {
  const auto tables = database.ReadInteger("SELECT count(to_regclass('curvecast.head'))");
  if (!tables) return Forward(tables);
  if (*tables == 0) {
    if (access == Access::kRead) return Fail(ErrorCode::kNotFound, "it holds no catalog");
    if (auto made = database.RunScript(std::string(kPostgresSchema) + kPostgresUpgrade); !made)
      return made;
  }
  const auto format = database.ReadInteger(kFormatQuery);
  if (!format) return Forward(format);
  if (auto known = CheckFormat(*format); !known) return known;
  const bool upgrade = *format < kStoreFormat && access == Access::kWrite;
  return upgrade ? database.RunScript(kPostgresUpgrade) : Result<>();
}

}  // namespace

Result<std::unique_ptr<SqlStore>> OpenPostgresStore(const std::string& url, Access access) {
  if (auto ok = CheckPostgresUrl(url); !ok) return Forward(ok, "cannot open the store's URL");
  const auto database = std::make_shared<PostgresDatabase>(url, access == Access::kRead);
  auto writer =
      std::make_unique<Postgres>(database, std::string(kSetup) + kDurable, kBulkPatienceMs);
  if (auto prepared = Prepare(*writer, access); !prepared) {
    return Forward(prepared, "cannot open the store " + WithoutSecrets(url));
  }
  database->HideDetails();
  return std::make_unique<PostgresStore>(database, std::move(writer));
}

}  // namespace curvecast
