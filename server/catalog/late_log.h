#pragma once

#include <map>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

#include "curvecast/server/catalog/catalog.h"
#include "curvecast/v1/late.pb.h"

namespace curvecast {

struct LateLimits {
  // The store keeps the newest.
  uint64_t records_kept = 100'000;
  // On each node. So it takes one token many hours to push the others' records out.
  size_t records_per_owner_hour = 10'000;
  // While the store is slow or away.
  size_t records_waiting = 20'000;
};

// The record of which replica heard which revision late. Reports wait in memory, and a thread of
// its own stores them once a second and at the end. Any thread may call it.
class LateLog {
 public:
  // `catalog` must outlive this.
  explicit LateLog(Catalog& catalog, const LateLimits& limits = {});

  // Takes what `probe` reports, from the token `owner`. It never waits for the store. What is out
  // of range or past a limit is dropped.
  void Add(const std::string& owner, const std::string& peer, const v1::ProbeRequest& probe);

  // Stores what is waiting. What the store refuses waits on.
  [[nodiscard]] Result<> Flush();

  // The call ListLate.
  [[nodiscard]] Result<v1::ListLateResponse> List(const v1::ListLateRequest& request) const;

 private:
  void KeepFlushing(const std::stop_token& stop);

  Catalog& catalog_;
  const LateLimits limits_;

  // Held while the store is written.
  std::mutex flushing_;

  // Held for moments. It guards what follows.
  std::mutex mutex_;
  std::vector<v1::LateRecord> waiting_;
  // How many records each owner has offered since the hour began.
  std::map<std::string, size_t> offered_;
  double hour_ends_ms_ = 0;
  size_t dropped_ = 0;

  std::jthread thread_;
};

}  // namespace curvecast
