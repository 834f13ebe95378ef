#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "curvecast/core/result.h"
#include "curvecast/v1/commit.pb.h"
#include "curvecast/v1/late.pb.h"
#include "curvecast/v1/saved_run.pb.h"

namespace curvecast {

// The first and the last revision in a store.
struct RevisionRange {
  uint64_t oldest = 0;
  uint64_t newest = 0;
};

// What a server leaves behind so that, after a restart, its time does not go back.
struct TimeMark {
  // No server time that was handed out is later than this.
  double ceiling_ms = 0;
  // Until the machine restarts and this changes, server time is its uptime plus `offset_ms`.
  std::string boot_id;
  double offset_ms = 0;
};

// The durable log of commits. It knows nothing of what they mean, but for patches. Any thread may
// call it, and reading does not wait for writing. Calls fail with kUnavailable if the storage does,
// and with kDataLoss if what it holds is damaged.
class Store {
 public:
  virtual ~Store() = default;

  // Nothing if the store is new.
  [[nodiscard]] virtual Result<std::optional<RevisionRange>> Range() const = 0;

  // Adds the next revision, whole or not at all. It is durable when this returns. Its patches must
  // fit the revision before it. What is read back is whole, unless a call says otherwise.
  [[nodiscard]] Result<> Append(const v1::Commit& commit) {
    return AppendWith(commit, {commit.puts().data(), static_cast<size_t>(commit.puts_size())});
  }
  // The same with `puts` in place of the commit's own, so that large ones need not be copied.
  using Puts = std::span<const v1::StoredAsset* const>;
  [[nodiscard]] virtual Result<> AppendWith(const v1::Commit& commit, Puts puts) = 0;

  // The commit of `revision`, but with all the assets that then existed as its puts, in no order,
  // and no deletes. kOutOfRange if that revision is not kept.
  [[nodiscard]] virtual Result<v1::Commit> ReadSnapshot(uint64_t revision) const = 0;

  // The same, but with only the deletes and then puts that lead back there from the revision
  // `later`.
  [[nodiscard]] virtual Result<v1::Commit> ReadUndo(uint64_t revision, uint64_t later) const = 0;

  // The commit of `revision` as it was appended. kOutOfRange if it, or the revision before it, is
  // not kept. A put that is kept as a patch comes as one if `takes`, which may be null, says so.
  using TakesPatch = std::function<bool(const v1::StoredAsset&)>;
  [[nodiscard]] virtual Result<v1::Commit> ReadCommit(uint64_t revision,
                                                      const TakesPatch& takes) const = 0;

  // Calls `visit` with the commits below `before`, newest first and without their puts, for as long
  // as it returns true. It must not call the store.
  [[nodiscard]] virtual Result<> ReadHeaders(
      uint64_t before, const std::function<bool(v1::Commit)>& visit) const = 0;

  // The revisions in (after, last] that put or deleted a name that is under one of `prefixes`, and
  // perhaps some others, in order. No prefix may be empty. kOutOfRange if `after` is not kept.
  [[nodiscard]] virtual Result<std::vector<uint64_t>> RevisionsUnder(
      std::span<const std::string> prefixes, uint64_t after, uint64_t last) const = 0;

  // The commit with this request id, without its puts. Its revision may have been compacted.
  [[nodiscard]] virtual Result<std::optional<v1::Commit>> FindRequest(
      std::string_view id) const = 0;

  // Forgets the revisions below `oldest`, which must not be past the newest, and keeps `runs` in
  // place of those of the last compaction: all of that, or nothing. Reclaim frees the room.
  [[nodiscard]] virtual Result<> Compact(uint64_t oldest, std::span<const v1::SavedRun> runs) = 0;

  // Deletes what compactions have forgotten, in steps that need little room and let other writes
  // in between. It spares the request ids of commits that took effect from `requests_from_ms` on.
  // If it fails or is cancelled, the next call does the rest.
  [[nodiscard]] virtual Result<> Reclaim(double requests_from_ms,
                                         const std::function<bool()>& cancelled) = 0;

  // Fills `run` if the last compaction kept one for this clock. Gives the oldest revision.
  [[nodiscard]] virtual Result<uint64_t> ReadRun(const std::string& clock,
                                                 v1::SavedRun& run) const = 0;

  // The last revision that takes effect at or before `server_ms`. kOutOfRange if none is kept.
  [[nodiscard]] virtual Result<uint64_t> RevisionAt(double server_ms) const = 0;

  // Numbers and adds the records, but for those whose replica and revision it has. It then keeps
  // at most the last `kept`. Compactions leave them alone.
  [[nodiscard]] virtual Result<> AddLate(std::span<const v1::LateRecord> records,
                                         uint64_t kept) = 0;

  // Calls `visit` with up to `most` of the records that are numbered below `before` and pass the
  // request's filters, last first. It must not call the store.
  using LateSink = std::function<void(uint64_t number, v1::LateRecord)>;
  [[nodiscard]] virtual Result<> ReadLate(const v1::ListLateRequest& filters, uint64_t before,
                                          uint64_t most, const LateSink& visit) const = 0;

  [[nodiscard]] virtual Result<TimeMark> ReadTimeMark() const = 0;
  [[nodiscard]] virtual Result<> WriteTimeMark(const TimeMark& mark) = 0;

  // Fails, as writes then do, if files that the store has open were removed, moved or replaced, so
  // that the next start would not find them. Reads go on. It waits for no other call.
  [[nodiscard]] virtual Result<> CheckInPlace() const { return {}; }
  // If so, writes the whole store where it was, and carries on there. It replaces no other store.
  [[nodiscard]] virtual Result<> PutBack() { return {}; }
};

}  // namespace curvecast
