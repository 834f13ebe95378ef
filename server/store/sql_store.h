#pragma once

#include <limits>
#include <memory>
#include <mutex>

#include "curvecast/server/store/sql.h"
#include "curvecast/server/store/store.h"

namespace curvecast {

// A store that is opened to read must exist, and may be in use by a server.
enum class Access { kWrite, kRead };

// Version 3 lacks the table `links`. Version 2 also lacks `late`. Version 1 also lacks `runs`, and
// on SQLite `head`. A store that is opened to write is brought up to date.
inline constexpr uint64_t kStoreFormat = 4;

// Fails unless a store's format version is one that this server reads.
[[nodiscard]] Result<> CheckFormat(uint64_t found);

// What the stores have in common: six tables, and all the reading of them.
//
//   commits (revision, effect_ms, request_id, record)   each commit without its puts
//   versions (revision, name, until, record)            the puts
//   links (name, revision, root, room, record)          the puts that have a long list
//   runs (oldest, clock, record)                        what a compaction saved of each run
//   head (oldest)                                       one row: the oldest revision that is kept
//   late (number, report, revision, replica,            which replica heard which revision late
//         effect_ms, heard_ms, record)
//
// `until` is the revision that replaced or deleted a version, so that reading the newest catalog
// skips all of history.
//
// A version with a long list has an empty record, which no older server takes for an asset, and a
// link. Links form chains: the one at revision `root` is whole, and each later one is a patch on
// the one before. `room` is what the chain may still take, in bytes; when that runs out, a new one
// begins. So a chain costs at most about twice as much to keep and to read as its first link. It is
// kept whole for as long as its last version is. A link never changes, since SQLite would write all
// of it again.
//
// A compaction only raises `oldest`. Commits below it, and versions that end at or below it, stay
// until they are reclaimed, so every read but FindRequest must pass them by.
class SqlStore : public virtual Store {
 public:
  [[nodiscard]] Result<std::optional<RevisionRange>> Range() const final;
  [[nodiscard]] Result<v1::Commit> ReadSnapshot(uint64_t revision) const final;
  [[nodiscard]] Result<v1::Commit> ReadUndo(uint64_t revision, uint64_t later) const final;
  [[nodiscard]] Result<v1::Commit> ReadCommit(uint64_t revision,
                                              const TakesPatch& takes) const final;
  [[nodiscard]] Result<std::vector<uint64_t>> RevisionsUnder(std::span<const std::string> prefixes,
                                                             uint64_t after,
                                                             uint64_t last) const final;
  [[nodiscard]] Result<> ReadHeaders(uint64_t before,
                                     const std::function<bool(v1::Commit)>& visit) const final;
  [[nodiscard]] Result<std::optional<v1::Commit>> FindRequest(std::string_view id) const final;
  [[nodiscard]] Result<uint64_t> RevisionAt(double server_ms) const final;
  [[nodiscard]] Result<uint64_t> ReadRun(const std::string& clock, v1::SavedRun& run) const final;
  [[nodiscard]] Result<> ReadLate(const v1::ListLateRequest& filters, uint64_t before,
                                  uint64_t most, const LateSink& visit) const final;
  [[nodiscard]] Result<> Reclaim(double requests_from_ms,
                                 const std::function<bool()>& cancelled) final;

  // Copies one state of `source`, which may be in use, into this store: all of it, or nothing.
  // Fails unless this store is new and the source is not, and if a record is damaged.
  [[nodiscard]] Result<RevisionRange> CopyFrom(const SqlStore& source);

 protected:
  // The `until` of a version that is in the newest catalog.
  static constexpr uint64_t kForever = std::numeric_limits<int64_t>::max();

  // `replaced_by` selects the record, name and revision of each version with $1 < until <= $2 and
  // revision <= $1.
  SqlStore(std::unique_ptr<Sql> writer, std::unique_ptr<Sql> reader, const char* replaced_by)
      : writer_(std::move(writer)), reader_(std::move(reader)), replaced_by_(replaced_by) {}

  // The format as it is now, which a server may have raised since this store was opened to read.
  [[nodiscard]] virtual const char* FormatQuery() const = 0;
  // Reads the TimeMark's ceiling. The caller holds the connection's lock.
  [[nodiscard]] virtual Result<double> ReadCeilingMs(Sql& connection) const = 0;
  // The first and the last step of a copy, within its transaction on `writer_`; and what follows
  // it.
  [[nodiscard]] virtual Result<> BeginCopy() { return {}; }
  [[nodiscard]] virtual Result<> FinishCopy(const v1::Commit& newest, double ceiling_ms) = 0;
  virtual void AfterCopy() {}

  // What a put is kept as.
  struct Kept {
    std::string record;
    // Set if the record goes to `links`.
    std::optional<uint64_t> root;
    uint64_t room = 0;
  };
  // For a put of `revision`, which is not written yet. The caller holds `writing_`.
  [[nodiscard]] Result<Kept> Keep(uint64_t revision, const v1::StoredAsset& put);

  // The columns `report`, which is the same for a report that is sent again, and `heard_ms`.
  [[nodiscard]] static std::string ReportKey(const v1::LateRecord& record);
  [[nodiscard]] static double HeardMs(const v1::LateRecord& record) {
    return record.late().effect_ms() + record.late().late_ms();
  }
  // The caller holds `writing_`.
  [[nodiscard]] Result<> InsertLate(const v1::LateRecord& record);

  // One step of Reclaim. It handles at most so many rows or pages, and tells whether it found any.
  using ReclaimStep = std::function<Result<bool>(uint64_t most)>;
  static constexpr uint64_t kLargestStep = 1024;
  // Deletes up to $1 versions that end at or below the oldest revision, and gives their `until`.
  [[nodiscard]] virtual const char* DeleteVersionsQuery() const = 0;
  // Takes a step. The caller holds `writing_`, as for the next.
  [[nodiscard]] virtual Result<bool> TakeStep(const ReclaimStep& step) {
    return step(kLargestStep);
  }
  // The step that gives the room of deleted rows back to the disk.
  [[nodiscard]] virtual Result<bool> Shrink(uint64_t /*most*/) { return false; }

  mutable std::mutex writing_;
  const std::unique_ptr<Sql> writer_;
  mutable std::mutex reading_;
  const std::unique_ptr<Sql> reader_;

 private:
  // The header of `revision`, and what `complete` adds to it, from one state of the data.
  [[nodiscard]] Result<v1::Commit> ReadWhole(
      uint64_t revision, const std::function<Result<>(v1::Commit&)>& complete) const;
  // Gives `commit`, in place of its deletes, those assets of its revision that are gone by `later`.
  [[nodiscard]] Result<> ReadReplacedBy(uint64_t later, v1::Commit& commit) const;
  [[nodiscard]] Result<> ReadHeader(uint64_t revision, v1::Commit& commit) const;
  [[nodiscard]] Result<> CopyRows(Sql& source, uint64_t oldest, v1::Commit& newest);
  // Adds to `commit` the versions whose record, name and revision `query` selects.
  [[nodiscard]] static Result<> ReadVersions(Sql& connection, const char* query,
                                             std::initializer_list<Sql::Argument> arguments,
                                             const TakesPatch& takes, v1::Commit& commit);
  // The step of Reclaim that deletes the chains that have been forgotten by now.
  [[nodiscard]] Result<ReclaimStep> DeletingChains();
  [[nodiscard]] Result<> CopyLinks(Sql& source, uint64_t oldest);
  [[nodiscard]] Result<> CopyRuns(Sql& source);
  [[nodiscard]] Result<> CopyLate(Sql& source);

  const char* replaced_by_;
};

}  // namespace curvecast
