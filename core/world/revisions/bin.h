#pragma once

#include <memory>
#include <mutex>
#include <vector>

#include "curvecast/core/internal/stages.h"
#include "curvecast/core/world/revisions/snapshot.h"

namespace curvecast {

// Holds the entries and snapshots that nobody uses any more, and frees them a slice at a time.
// Otherwise the last holder of a large revision, which may be a tick's view, would free all of it.
class Bin : public std::enable_shared_from_this<Bin> {
 public:
  // The object comes here when its last holder lets go, on any thread. If the bin is gone by then,
  // it is freed at once.
  [[nodiscard]] std::shared_ptr<Entry> Share(std::unique_ptr<Entry> entry);
  [[nodiscard]] std::shared_ptr<Snapshot> Share(std::unique_ptr<Snapshot> snapshot);

  // True once it is empty. For one thread at a time.
  [[nodiscard]] bool Empty(internal::Slice& slice);

 private:
  // One of the two, or neither once it is freed.
  struct Unused {
    std::unique_ptr<Entry> entry;
    std::unique_ptr<Snapshot> snapshot;
  };

  static void Discard(const std::weak_ptr<Bin>& bin, Unused unused);
  // False if nothing is left.
  [[nodiscard]] bool Refill();
  // Each frees a little, and returns what that cost.
  [[nodiscard]] int64_t FreeSomeOfEntry();
  [[nodiscard]] int64_t FreeSomeOfSnapshot();

  std::mutex mutex_;
  std::vector<Unused> unused_;

  // Only for Empty.
  Unused freeing_;
  std::vector<std::shared_ptr<const void>> branches_;
};

}  // namespace curvecast
