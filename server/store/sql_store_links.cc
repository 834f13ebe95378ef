// The part of SqlStore that keeps assets with long lists as chains of patches.

#include <utility>

#include "curvecast/core/world/assets/long_list.h"
#include "curvecast/core/world/assets/name.h"
#include "curvecast/core/world/publish/patches.h"
#include "curvecast/core/world/revisions/record.h"
#include "curvecast/server/store/sql_store.h"

namespace curvecast {
namespace {

// What a patch takes of its chain's room: as many bytes of a whole asset take as long to read.
uint64_t RoomFor(const v1::Patch& patch, size_t record_bytes) {
  constexpr uint64_t kBytesPerRow = 200;
  constexpr uint64_t kItemsMovedPerByte = 64;
  uint64_t items_after = 0;
  uint64_t moved = 0;
  for (int i = patch.splices_size() - 3; i >= 0; i -= 3) {
    if (patch.splices(i + 1) != patch.splices(i + 2)) moved += items_after;
    items_after += patch.splices(i) + patch.splices(i + 1);
  }
  return record_bytes + kBytesPerRow + moved / kItemsMovedPerByte;
}

// Reads into `put`, which is empty, the version of `name` that `revision` put.
Result<> ReadLinks(Sql& connection, const std::string& name, uint64_t revision,
                   const Store::TakesPatch& takes, v1::StoredAsset& put) {
  if (takes) {
    auto read = connection.Run("SELECT record FROM links WHERE name = $1 AND revision = $2",
                               {name, revision},
                               [&](const Sql::Row& row) { return FromRecord(row.Bytes(0), put); });
    if (!read || (put.has_patch() ? takes(put) : put.has_spec())) return read;
    put.Clear();
  }
  const auto apply = [&](const Sql::Row& row) {
    v1::StoredAsset link;
    return FromRecord(row.Bytes(0), link).and_then([&] {
      return ApplyInPlace(std::move(link), put);
    });
  };
  auto read = connection.Run(
      "SELECT record FROM links WHERE name = $1 AND revision <= $2 "
      "AND revision >= (SELECT root FROM links WHERE name = $1 AND revision = $2) ORDER BY "
      "revision",
      {name, revision}, apply);
  if (!read || put.has_spec()) return read;
  return Fail(ErrorCode::kDataLoss, "the store is damaged: {} of revision {} is missing",
              AssetLabel(name), revision);
}

}  // namespace

Result<> SqlStore::ReadVersions(Sql& connection, const char* query,
                                std::initializer_list<Sql::Argument> arguments,
                                const TakesPatch& takes, v1::Commit& commit) {
  struct Linked {
    std::string name;
    uint64_t revision;
    v1::StoredAsset* put;
  };
  std::vector<Linked> linked;
  auto read = connection.Run(query, arguments, [&](const Sql::Row& row) -> Result<> {
    if (!row.Bytes(0).empty()) return FromRecord(row.Bytes(0), *commit.add_puts());
    linked.push_back({std::string(row.Bytes(1)), row.Integer(2), commit.add_puts()});
    return {};
  });
  for (const auto& [name, revision, put] : linked) {
    if (read) read = ReadLinks(connection, name, revision, takes, *put);
  }
  return read;
}

Result<SqlStore::Kept> SqlStore::Keep(uint64_t revision, const v1::StoredAsset& put) {
  Kept kept{ToRecord(put)};
  if (!put.has_patch()) {
    if (LongListSize(put.spec()) <= kShortList) return kept;
    kept.root = revision;
    kept.room = kept.record.size();
    return kept;
  }

  const std::string& name = put.spec().name();
  const uint64_t needed = RoomFor(put.patch(), kept.record.size());
  const auto join = [&](const Sql::Row& row) -> Result<> {
    if (row.Integer(1) < needed) return {};
    kept.root = row.Integer(0);
    kept.room = row.Integer(1) - needed;
    return {};
  };
  auto read = writer_->Run(
      "SELECT root, room FROM links WHERE name = $1 AND revision = "
      "(SELECT revision FROM versions WHERE name = $1 AND until >= $2 AND revision + 0 < $2)",
      {name, revision}, join);
  if (!read) return Forward(read);
  if (kept.root) return kept;

  // The chain is full, or an older server wrote the version before.
  v1::Commit before;
  read = ReadVersions(*writer_,
                      "SELECT record, name, revision FROM versions "
                      "WHERE name = $1 AND until >= $2 AND revision + 0 < $2",
                      {name, revision}, nullptr, before);
  v1::StoredAsset& whole = before.puts().empty() ? *before.add_puts() : *before.mutable_puts(0);
  if (read) read = ApplyInPlace(put, whole);
  return read ? Keep(revision, whole) : Forward(read);
}

Result<SqlStore::ReclaimStep> SqlStore::DeletingChains() {
  struct Chain {
    std::string name;
    uint64_t root;
    uint64_t last;
  };
  std::vector<Chain> chains;
  const auto note = [&](const Sql::Row& row) -> Result<> {
    chains.push_back({std::string(row.Bytes(0)), row.Integer(1), row.Integer(2)});
    return {};
  };
  const std::lock_guard lock(reading_);
  const auto read = reader_->Run(R"(
      SELECT name, root, newest
      FROM (SELECT name, root, max(revision) AS newest FROM links GROUP BY name, root) AS chains
      WHERE NOT EXISTS (
        SELECT 1 FROM versions WHERE versions.revision = newest AND versions.name = chains.name
          AND until + 0 > (SELECT oldest FROM head)))",
                                 {}, note);
  if (!read) return Forward(read);
  return [this, left = std::move(chains)](uint64_t most) mutable -> Result<bool> {
    uint64_t deleted = 0;
    const auto count = [&](const Sql::Row& /*row*/) -> Result<> {
      ++deleted;
      return {};
    };
    while (!left.empty() && deleted < most) {
      const auto& [name, root, last] = left.back();
      const auto done = writer_->Run(R"(
          DELETE FROM links WHERE name = $1 AND revision IN (
            SELECT revision FROM links WHERE name = $1 AND revision >= $2 AND revision <= $3
            ORDER BY revision LIMIT $4)
          RETURNING revision)",
                                     {name, root, last, most - deleted}, count);
      if (!done) return Forward(done);
      if (deleted < most) left.pop_back();
    }
    return deleted > 0;
  };
}

Result<> SqlStore::CopyLinks(Sql& source, uint64_t oldest) {
  const auto copy = [&](const Sql::Row& row) {
    v1::StoredAsset link;
    return FromRecord(row.Bytes(3), link).and_then([&] {
      return writer_->Run(
          "INSERT INTO links VALUES ($1, $2, $3, $4, $5)",
          {link.spec().name(), row.Integer(0), row.Integer(1), row.Integer(2), row.Bytes(3)});
    });
  };
  return source.Run(
      "SELECT revision, root, room, record FROM links WHERE (name, root) IN "
      "(SELECT name, root FROM links JOIN versions USING (name, revision) WHERE until + 0 > $1)",
      {oldest}, copy);
}

}  // namespace curvecast
