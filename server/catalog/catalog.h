#pragma once

#include <memory>
#include <mutex>
#include <optional>
#include <random>
#include <thread>

#include "curvecast/core/world/publish/publish_limits.h"
#include "curvecast/core/world/revisions/history.h"
#include "curvecast/server/catalog/announcer.h"
#include "curvecast/server/catalog/recent_ids.h"
#include "curvecast/server/catalog/reclaimer.h"
#include "curvecast/server/catalog/server_clock.h"
#include "curvecast/server/catalog/store_archive.h"
#include "curvecast/server/store/shared_store.h"
#include "curvecast/v1/catalog.pb.h"
#include "curvecast/v1/revisions.pb.h"

namespace curvecast {

class Draft;
struct Retry;

struct CatalogOptions {
  // The lead of a publish that gives none.
  double default_lead_ms = 250;
  // To which replacements may grow an asset.
  size_t most_asset_bytes = kDefaultPublishBytes;
  // Replaced revisions stay in memory this long. Older ones are read from the store.
  double recent_ms = 2'000;
  MachineTime machine = MachineTime::Real();
};

// The server's one log and one clock: it orders publishes, makes them durable, and gives readers
// immutable histories. Any thread may call it. Readers never wait for a compile or for the disk.
//
// On a SharedStore it is one node of several, and follows what the others publish.
class Catalog {
 public:
  [[nodiscard]] static Result<std::unique_ptr<Catalog>> Open(std::unique_ptr<Store> store,
                                                             CatalogOptions options);

  ~Catalog();

  // What is known at this instant. It must not outlive the catalog.
  [[nodiscard]] History Read() const;

  // May refuse a publish, given the history whose newest revision it would build on.
  using Vet = std::function<Result<>(const History&)>;

  // The calls of the same names in service.proto. Nothing is committed once `cancelled` says so.
  [[nodiscard]] Result<v1::PublishResponse> Publish(
      const v1::PublishRequest& request,
      const std::function<bool()>& cancelled = [] { return false; }, const Vet& vet = nullptr);

  [[nodiscard]] Result<v1::CompactResponse> Compact(const v1::CompactRequest& request);

  [[nodiscard]] double NowMs() const { return clock_->NowMs(); }
  [[nodiscard]] double ClockErrorMs() const { return clock_->ErrorMs(); }
  [[nodiscard]] bool is_shared() const { return shared_ != nullptr; }
  [[nodiscard]] const Store& store() const { return *store_; }
  [[nodiscard]] Store& store() { return *store_; }
  [[nodiscard]] Result<uint64_t> OldestRevision() const;

  // Takes in what other nodes have published so far, without waiting to be told of it.
  [[nodiscard]] Result<> CatchUp();

  // Catches up if that is needed to have the commit. Fails with kDataLoss if the store lacks it.
  [[nodiscard]] Result<> Reach(const CommitMark& mark);

  // How often a shared store has turned out to lack commits that this node had. A History is of no
  // use with one that was read before this changed.
  [[nodiscard]] uint64_t losses() const;

  // Why the store could not be written or followed when that was last tried, if so. It is tried
  // every few seconds at least, so this recovers without a publish.
  [[nodiscard]] Result<> Health() const;

  // Tells watchers of each new revision.
  [[nodiscard]] Announcer& announcer() { return announcer_; }

 private:
  struct Tries;

  Catalog(std::unique_ptr<Store> store, CatalogOptions options);

  [[nodiscard]] Result<> Load();
  [[nodiscard]] uint64_t NewCommitId();
  [[nodiscard]] Result<Draft> Prepare(const History& history, const v1::PublishRequest& request,
                                      const std::function<bool()>& cancelled,
                                      const Retry& retry) const;
  [[nodiscard]] Result<v1::PublishResponse> Repeat(const v1::PublishRequest& request,
                                                   const v1::Commit& first) const;
  // Nothing if another publish got in first.
  [[nodiscard]] Result<std::optional<v1::PublishResponse>> Attempt(
      const v1::PublishRequest& request, const std::function<bool()>& cancelled, const Vet& vet,
      Tries& tries);
  // Null if `base` is no longer the newest.
  [[nodiscard]] Result<SnapshotPtr> Commit(const Draft& draft, const SnapshotPtr& base,
                                           double lead_ms);
  [[nodiscard]] Result<std::vector<v1::SavedRun>> RunsBefore(const History& history,
                                                             uint64_t oldest) const;
  // For a timeline that has just had a revision appended.
  void ForgetOld(Timeline& timeline, double now_ms) const;
  // Needs `changing_`.
  void Announce();
  void NoteHealth(const Result<>& health);

  // These are for a shared store. Follow needs `changing_`.
  [[nodiscard]] Result<> Join();
  [[nodiscard]] Result<std::shared_ptr<Timeline>> StartAt(uint64_t revision);
  [[nodiscard]] Result<> Follow(const Head& head);
  void KeepFollowing(const std::stop_token& stop);

  CatalogOptions options_;
  std::unique_ptr<Store> store_;
  // The same store, or null if this node has it to itself.
  SharedStore* shared_;
  std::unique_ptr<TimeSource> clock_;
  StoreArchive archive_;
  RecentIds ids_;
  std::unique_ptr<Reclaimer> reclaimer_;

  // Held by a publish from when it has compiled, and by a compaction while it writes.
  std::timed_mutex publishing_;
  // Used under that. It is kept, because making one asks the processor, which is slow in a VM.
  std::random_device random_;

  // Held by whoever makes the next timeline.
  std::mutex changing_;

  // Guards what follows, for a few instructions at a time. The clock is read under it, so that a
  // reader's `settled_ms` and a writer's `effect_ms` cannot cross.
  mutable std::mutex mutex_;
  std::shared_ptr<const Timeline> timeline_;
  // It is made anew when the store loses commits.
  std::shared_ptr<const RunSource> runs_;
  // The `effect_ms` of the commit that is being written.
  std::optional<double> promised_ms_;
  // The last head of a shared store that the timeline has reached.
  Head head_;
  uint64_t losses_ = 0;
  Result<> health_;

  Announcer announcer_;

  // It uses all of the above.
  std::jthread follower_;
};

}  // namespace curvecast
