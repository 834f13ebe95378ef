#pragma once

#include <cstdint>
#include <memory>

#include "curvecast/core/world/timeline.h"
#include "curvecast/v1/moment.pb.h"

namespace curvecast {

// Finds the revisions that are older than a timeline. Both calls fail with kOutOfRange for one that
// is not kept, and may be made from any thread.
class Archive {
 public:
  virtual ~Archive() = default;
  [[nodiscard]] virtual Result<SnapshotPtr> AtRevision(uint64_t revision) const = 0;
  [[nodiscard]] virtual Result<SnapshotPtr> InEffectAt(double server_ms) const = 0;
};

// Everything that queries are answered from, as a server or a replica knew it at one instant. It is
// a cheap value that later commits do not alter.
struct History {
  std::shared_ptr<const Timeline> timeline;
  // The newest revision known. It may be past the timeline's, if nothing of interest has changed.
  uint64_t revision = 0;
  double now_ms = 0;
  double settled_ms = 0;
  // May be null. Must outlive this.
  const Archive* archive = nullptr;

  [[nodiscard]] Result<SnapshotPtr> AtRevision(uint64_t wanted) const;
  [[nodiscard]] Result<SnapshotPtr> InEffectAt(double server_ms) const;

  // The revision that `moment` pins, or else the one in effect at its time, or else the newest.
  [[nodiscard]] Result<SnapshotPtr> Choose(const v1::Moment& moment) const;

  [[nodiscard]] v1::Stamp StampFor(const Snapshot& used, const v1::Moment& moment) const;
};

}  // namespace curvecast
