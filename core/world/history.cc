#include "curvecast/core/world/history.h"

#include <cmath>

namespace curvecast {

Result<SnapshotPtr> History::AtRevision(uint64_t wanted) const {
  if (wanted > revision) {
    return Fail(ErrorCode::kOutOfRange, "revision {} does not exist yet; the newest is {}", wanted,
                revision);
  }
  if (SnapshotPtr snapshot = timeline->AtRevision(wanted)) return snapshot;
  if (archive != nullptr) return archive->AtRevision(wanted);
  return Fail(ErrorCode::kOutOfRange, "revision {} is no longer kept; the oldest is {}", wanted,
              timeline->oldest()->revision());
}

Result<SnapshotPtr> History::InEffectAt(double server_ms) const {
  if (SnapshotPtr snapshot = timeline->InEffectAt(server_ms)) return snapshot;
  if (archive != nullptr) return archive->InEffectAt(server_ms);
  return Fail(ErrorCode::kOutOfRange,
              "server time {} is before the history kept, which starts at {}", server_ms,
              timeline->oldest()->effect_ms());
}

Result<SnapshotPtr> History::Choose(const v1::Moment& moment) const {
  if (!std::isfinite(moment.server_ms())) {
    return InvalidArgument("moment.server_ms: must be finite, got {}", moment.server_ms());
  }
  if (moment.has_revision()) return AtRevision(moment.revision());
  if (moment.has_server_ms()) return InEffectAt(moment.server_ms());
  return timeline->newest();
}

v1::Stamp History::StampFor(const Snapshot& used, const v1::Moment& moment) const {
  v1::Stamp stamp;
  stamp.set_revision(used.revision());
  stamp.set_server_ms(moment.has_server_ms() ? moment.server_ms() : now_ms);
  stamp.set_settled_ms(settled_ms);
  return stamp;
}

}  // namespace curvecast
