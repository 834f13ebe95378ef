#pragma once

#include <atomic>
#include <condition_variable>
#include <deque>
#include <map>
#include <mutex>
#include <set>
#include <string>

#include "curvecast/core/world/revisions/timeline.h"
#include "curvecast/core/world/sync/scope.h"

namespace curvecast {

// Wakes the watchers that a revision concerns, and no others. The cost follows the commit's size,
// and not the number that listen. Any thread may call it.
class Announcer {
 public:
  // One watcher's place, for as long as it lives.
  class Listener {
   public:
    // Both must outlive this.
    Listener(Announcer& announcer, const Scope& scope);
    Listener(const Listener&) = delete;
    ~Listener();

    // The last revision up to which, from `revision` on, it is known that none touches the scope.
    [[nodiscard]] uint64_t QuietUntil(uint64_t revision);

    // Returns once a revision after `revision` may touch the scope, which gives true, or
    // `timeout_ms` has passed. Fails with kUnavailable from the call of End on.
    [[nodiscard]] Result<bool> Await(uint64_t revision, double timeout_ms);

   private:
    friend class Announcer;

    Announcer& announcer_;
    const Scope& scope_;
    std::condition_variable woken_;
    // Of the revisions after `known_after_`, these touch the scope.
    uint64_t known_after_;
    std::deque<uint64_t> touching_;
  };

  // Tells of the timeline's revisions that are new. Calls must not overlap.
  void Announce(const Timeline& timeline);
  void End();
  [[nodiscard]] bool ended() const { return ended_; }

 private:
  // Adds those for whom `name` is in scope to `concerned`. `seen` has the prefixes added so far.
  void Gather(const Step& step, const std::string& name, std::set<std::string>& seen,
              std::set<Listener*>& concerned) const;

  std::mutex mutex_;
  uint64_t announced_ = 0;
  std::atomic<bool> ended_ = false;
  std::map<std::string, std::set<Listener*>, std::less<>> by_prefix_;
};

}  // namespace curvecast
