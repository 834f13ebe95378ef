#pragma once

#include <condition_variable>
#include <memory>
#include <mutex>
#include <optional>
#include <random>

#include "curvecast/core/world/history.h"
#include "curvecast/server/catalog/server_clock.h"
#include "curvecast/server/catalog/store_archive.h"
#include "curvecast/server/store/store.h"
#include "curvecast/v1/catalog.pb.h"
#include "curvecast/v1/revisions.pb.h"

namespace curvecast {

class Draft;

struct CatalogOptions {
  // The lead of a publish that gives none.
  double default_lead_ms = 250;
  // Replaced revisions stay in memory this long. Older ones are read from the store.
  double recent_ms = 2'000;
  // How many of those older revisions are cached.
  size_t cached_revisions = 8;
  MachineTime machine = MachineTime::Real();
};

// The server's one log and one clock: it orders publishes, makes them durable, and gives readers
// immutable histories. Any thread may call it. Readers never wait for a compile or for the disk.
class Catalog {
 public:
  [[nodiscard]] static Result<std::unique_ptr<Catalog>> Open(std::unique_ptr<Store> store,
                                                             CatalogOptions options);

  // What is known at this instant. It must not outlive the catalog.
  [[nodiscard]] History Read() const;

  // The calls of the same names in service.proto. Nothing is committed once `cancelled` says so.
  [[nodiscard]] Result<v1::PublishResponse> Publish(
      const v1::PublishRequest& request,
      const std::function<bool()>& cancelled = [] { return false; });

  [[nodiscard]] Result<v1::CompactResponse> Compact(const v1::CompactRequest& request);

  [[nodiscard]] double NowMs() const { return clock_->NowMs(); }
  [[nodiscard]] const Store& store() const { return *store_; }
  [[nodiscard]] Result<uint64_t> OldestRevision() const;

  // Returns once there is a revision after `revision`, or `timeout_ms` has passed. Fails with
  // kUnavailable from the call of EndWaits on.
  [[nodiscard]] Result<> AwaitRevisionAfter(uint64_t revision, double timeout_ms) const;
  void EndWaits();

 private:
  Catalog(std::unique_ptr<Store> store, CatalogOptions options);

  [[nodiscard]] Result<> Load();
  [[nodiscard]] uint64_t NewCommitId();
  [[nodiscard]] Result<Draft> Prepare(const v1::PublishRequest& request) const;
  [[nodiscard]] Result<v1::PublishResponse> Repeat(const v1::PublishRequest& request,
                                                   const v1::Commit& first) const;
  [[nodiscard]] Result<> Commit(const Draft& draft, double lead_ms);

  CatalogOptions options_;
  std::unique_ptr<Store> store_;
  std::unique_ptr<ServerClock> clock_;
  StoreArchive archive_;

  // Held for a whole publish or compaction.
  std::mutex publishing_;
  // Used under that. It is kept, because making one asks the processor, which is slow in a VM.
  std::random_device random_;

  // Guards what follows, for a few instructions at a time. The clock is read under it, so that a
  // reader's `settled_ms` and a writer's `effect_ms` cannot cross.
  mutable std::mutex mutex_;
  std::shared_ptr<const Timeline> timeline_;
  // The `effect_ms` of the commit that is being written.
  std::optional<double> promised_ms_;

  // Watchers wait on these. They are apart from `mutex_`, so that waking many delays no reader.
  mutable std::mutex waiting_;
  mutable std::condition_variable announced_;
  uint64_t announced_revision_ = 0;
  bool waits_ended_ = false;
};

}  // namespace curvecast
