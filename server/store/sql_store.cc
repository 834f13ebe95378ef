#include "curvecast/server/store/sql_store.h"

#include <set>

#include "curvecast/core/world/revisions/record.h"

namespace curvecast {
namespace {

Result<std::optional<RevisionRange>> ReadRange(Sql& connection, uint64_t format = kStoreFormat) {
  std::optional<RevisionRange> range;
  auto read = connection.Run(
      format == 1 ? "SELECT min(revision), max(revision) FROM commits"
                  : "SELECT (SELECT oldest FROM head), (SELECT max(revision) FROM commits)",
      {}, [&](const Sql::Row& row) -> Result<> {
        if (!row.IsNull(1)) range = RevisionRange{row.Integer(0), row.Integer(1)};
        return {};
      });
  if (!read) return Forward(read);
  return range;
}

}  // namespace

Result<> CheckFormat(uint64_t found) {
  if (found >= 1 && found <= kStoreFormat) return {};
  return Fail(
      ErrorCode::kFailedPrecondition,
      "it has format version {}, and this server reads up to version {}; use a newer server", found,
      kStoreFormat);
}

Result<std::optional<RevisionRange>> SqlStore::Range() const {
  const std::lock_guard lock(reading_);
  return ReadRange(*reader_);
}

Result<v1::Commit> SqlStore::ReadSnapshot(uint64_t revision) const {
  return ReadWhole(revision, [&](v1::Commit& commit) { return ReadReplacedBy(kForever, commit); });
}

Result<v1::Commit> SqlStore::ReadUndo(uint64_t revision, uint64_t later) const {
  return ReadWhole(revision, [&](v1::Commit& commit) {
    const auto remove = [&](const Sql::Row& row) -> Result<> {
      commit.add_deletes(std::string(row.Bytes(0)));
      return {};
    };
    return ReadReplacedBy(later, commit).and_then([&] {
      // The + keeps the query off the index on `until`, which would walk the whole catalog.
      return reader_->Run(
          "SELECT name FROM versions WHERE revision > $1 AND revision <= $2 AND +until > $2",
          {revision, later}, remove);
    });
  });
}

Result<v1::Commit> SqlStore::ReadCommit(uint64_t revision, const TakesPatch& takes) const {
  return ReadWhole(revision, [&](v1::Commit& commit) {
    // Compaction may have taken some of the oldest revision's puts.
    v1::Commit before;
    return ReadHeader(revision - 1, before).and_then([&] {
      return ReadVersions(
          *reader_, "SELECT record, name, revision FROM versions WHERE revision = $1 ORDER BY name",
          {revision}, takes, commit);
    });
  });
}

Result<std::vector<uint64_t>> SqlStore::RevisionsUnder(std::span<const std::string> prefixes,
                                                       uint64_t after, uint64_t last) const {
  std::set<uint64_t> found;
  const auto note = [&](const Sql::Row& row) -> Result<> {
    for (const uint64_t revision : {row.Integer(0), row.Integer(1)}) {
      if (revision > after && revision <= last) found.insert(revision);
    }
    return {};
  };
  const auto read = ReadWhole(after, [&](v1::Commit& /*header*/) -> Result<> {
    for (const std::string& prefix : prefixes) {
      // "0" follows "/". Adding 0 keeps the query on the index of names.
      auto ok = reader_->Run(
          "SELECT revision, until FROM versions "
          "WHERE name >= $1 AND name < $2 AND until + 0 > $3 AND revision + 0 <= $4",
          {prefix, prefix + '0', after, last}, note);
      if (!ok) return ok;
    }
    return {};
  });
  if (!read) return Forward(read);
  return std::vector(found.begin(), found.end());
}

Result<> SqlStore::ReadHeaders(uint64_t before,
                               const std::function<bool(v1::Commit)>& visit) const {
  // A database sends all the rows of a query, wanted or not, so the pages start small.
  constexpr uint64_t kLargestPage = 1024;
  const std::lock_guard lock(reading_);
  for (uint64_t page = 1;; page = std::min(8 * page, kLargestPage)) {
    bool wanted = true;
    uint64_t count = 0;
    auto read = reader_->Run(
        "SELECT record FROM commits WHERE revision < $1 AND revision >= (SELECT oldest FROM head) "
        "ORDER BY revision DESC LIMIT $2",
        {before, page}, [&](const Sql::Row& row) -> Result<> {
          v1::Commit header;
          if (auto ok = FromRecord(row.Bytes(0), header); !ok) return ok;
          before = header.revision();
          ++count;
          wanted = visit(std::move(header));
          return wanted ? Result<>() : Failure(Error{});  // Ends the query.
        });
    if (!wanted) return {};
    if (!read || count < page) return read;
  }
}

Result<std::optional<v1::Commit>> SqlStore::FindRequest(std::string_view id) const {
  // A publish asks this, and must not wait behind the reading of an old snapshot.
  const std::lock_guard lock(writing_);
  std::optional<v1::Commit> found;
  auto read =
      writer_->Run("SELECT record FROM commits WHERE request_id = $1", {id},
                   [&](const Sql::Row& row) { return FromRecord(row.Bytes(0), found.emplace()); });
  if (!read) return Forward(read);
  return found;
}

Result<uint64_t> SqlStore::RevisionAt(double server_ms) const {
  const std::lock_guard lock(reading_);
  Result<uint64_t> revision =
      Fail(ErrorCode::kOutOfRange, "server time {} is before the oldest revision kept", server_ms);
  auto read = reader_->Run(
      "SELECT revision FROM commits WHERE effect_ms <= $1 AND +revision >= (SELECT oldest FROM "
      "head) "
      "ORDER BY effect_ms DESC, revision DESC LIMIT 1",
      {server_ms}, [&](const Sql::Row& row) -> Result<> {
        revision = row.Integer(0);
        return {};
      });
  if (!read) return Forward(read);
  return revision;
}

Result<uint64_t> SqlStore::ReadRun(const std::string& clock, v1::SavedRun& run) const {
  const std::lock_guard lock(reading_);
  uint64_t oldest = 0;
  auto read = reader_->Run(
      "SELECT oldest, (SELECT record FROM runs WHERE runs.oldest = head.oldest AND clock = $1) "
      "FROM head",
      {clock}, [&](const Sql::Row& row) {
        oldest = row.Integer(0);
        return row.IsNull(1) ? Result<>() : FromRecord(row.Bytes(1), run);
      });
  if (!read) return Forward(read);
  return oldest;
}

Result<RevisionRange> SqlStore::CopyFrom(const SqlStore& source) {
  const std::scoped_lock lock(source.reading_, writing_);
  RevisionRange copied;
  const auto copy = [&]() -> Result<> {
    if (auto begun = BeginCopy(); !begun) return begun;
    const auto present = ReadRange(*writer_);
    if (!present) return Forward(present);
    if (*present) return Fail(ErrorCode::kAlreadyExists, "the destination holds a catalog already");
    const auto format = source.reader_->ReadInteger(source.FormatQuery());
    if (!format) return Forward(format);
    const auto range = ReadRange(*source.reader_, *format);
    if (!range) return Forward(range);
    if (!*range) return Fail(ErrorCode::kNotFound, "the source holds no catalog");
    copied = **range;
    v1::Commit newest;
    return CopyRows(*source.reader_, copied.oldest, newest)
        .and_then([&] { return *format == 1 ? Result<>() : CopyRuns(*source.reader_); })
        .and_then([&] { return *format <= 2 ? Result<>() : CopyLate(*source.reader_); })
        .and_then(
            [&] { return *format <= 3 ? Result<>() : CopyLinks(*source.reader_, copied.oldest); })
        .and_then([&] { return source.ReadCeilingMs(*source.reader_); })
        .and_then([&](double ceiling_ms) { return FinishCopy(newest, ceiling_ms); });
  };
  // The destination commits last, so that no failure leaves a copy behind.
  auto done = writer_->Transaction([&] { return source.reader_->Transaction(copy); });
  if (!done) return Forward(done);
  AfterCopy();
  return copied;
}

Result<> SqlStore::CopyRows(Sql& source, uint64_t oldest, v1::Commit& newest) {
  const auto copy_commit = [&](const Sql::Row& row) {
    return FromRecord(row.Bytes(0), newest).and_then([&] {
      return writer_->Run("INSERT INTO commits VALUES ($1, $2, nullif($3, $4), $5)",
                          {newest.revision(), newest.effect_ms(), newest.request_id(),
                           std::string_view(), row.Bytes(0)});
    });
  };
  const auto copy_version = [&](const Sql::Row& row) {
    v1::StoredAsset stored;
    const Result<> sound = row.Bytes(2).empty() ? Result<>() : FromRecord(row.Bytes(2), stored);
    return sound.and_then([&] {
      return writer_->Run("INSERT INTO versions VALUES ($1, $2, $3, $4)",
                          {row.Integer(0), row.Bytes(3), row.Integer(1), row.Bytes(2)});
    });
  };
  return source
      .Run(
          "SELECT record FROM commits WHERE revision >= $1 OR request_id IS NOT NULL "
          "ORDER BY revision",
          {oldest}, copy_commit)
      .and_then([&] {
        return source.Run("SELECT revision, until, record, name FROM versions WHERE +until > $1",
                          {oldest}, copy_version);
      })
      .and_then([&] { return writer_->Run("UPDATE head SET oldest = $1", {oldest}); });
}

Result<> SqlStore::CopyRuns(Sql& source) {
  return source.Run("SELECT oldest, record FROM runs", {}, [&](const Sql::Row& row) {
    v1::SavedRun run;
    return FromRecord(row.Bytes(1), run).and_then([&] {
      return writer_->Run("INSERT INTO runs VALUES ($1, $2, $3)",
                          {row.Integer(0), run.clock(), row.Bytes(1)});
    });
  });
}

Result<v1::Commit> SqlStore::ReadWhole(uint64_t revision,
                                       const std::function<Result<>(v1::Commit&)>& complete) const {
  const std::lock_guard lock(reading_);
  v1::Commit commit;
  auto read = reader_->Transaction(
      [&] { return ReadHeader(revision, commit).and_then([&] { return complete(commit); }); });
  if (!read) return Forward(read);
  return commit;
}

Result<> SqlStore::ReadReplacedBy(uint64_t later, v1::Commit& commit) const {
  commit.clear_deletes();
  return ReadVersions(*reader_, replaced_by_, {commit.revision(), later}, nullptr, commit);
}

Result<> SqlStore::ReadHeader(uint64_t revision, v1::Commit& commit) const {
  bool found = false;
  auto read = reader_->Run(
      "SELECT record FROM commits WHERE revision = $1 AND revision >= (SELECT oldest FROM head)",
      {revision}, [&](const Sql::Row& row) {
        found = true;
        return FromRecord(row.Bytes(0), commit);
      });
  if (!read || found) return read;
  const auto range = ReadRange(*reader_);
  if (!range) return Forward(range);
  const RevisionRange kept = range->value_or(RevisionRange{});
  return Fail(ErrorCode::kOutOfRange, "revision {} is not kept; the store has {} to {}", revision,
              kept.oldest, kept.newest);
}

}  // namespace curvecast
