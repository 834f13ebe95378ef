#pragma once

#include <list>
#include <mutex>
#include <unordered_map>

#include "curvecast/server/catalog/catalog.h"
#include "curvecast/server/catalog/step_cache.h"
#include "curvecast/v1/probe.pb.h"

namespace curvecast {

// The open watches, and what each has said of itself. Any thread may call it.
class Watchers {
 public:
  // Keeps one watcher listed for as long as it lives.
  class Listing {
   public:
    // `id` is what its reports will carry, or 0.
    Listing(Watchers& watchers, uint64_t id, v1::Watcher watcher);
    Listing(const Listing&) = delete;
    Listing& operator=(const Listing&) = delete;
    ~Listing();

    void SetSent(uint64_t revision);

   private:
    Watchers& watchers_;
    uint64_t id_;
    std::list<v1::Watcher>::iterator place_;
  };

  // Ignored if no open watch has this id.
  void Report(uint64_t id, const v1::WatcherReport& report);

  void CopyTo(google::protobuf::RepeatedPtrField<v1::Watcher>& out) const;

  [[nodiscard]] StepCache& steps() { return steps_; }

 private:
  StepCache steps_;
  mutable std::mutex mutex_;
  std::list<v1::Watcher> listed_;
  // A watcher that reconnects before its old stream is seen to be dead takes over the id.
  std::unordered_map<uint64_t, v1::Watcher*> by_id_;
};

}  // namespace curvecast
