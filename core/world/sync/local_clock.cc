#include "curvecast/core/world/sync/local_clock.h"

#include <array>

#include "curvecast/core/world/assets/clock_asset.h"
#include "curvecast/core/world/assets/name.h"
#include "curvecast/core/world/revisions/history.h"

namespace curvecast {

Result<Timeline> WithClockSet(const Timeline& timeline, const v1::ClockOperation& operation,
                              double server_ms) {
  const std::string name(operation.name().empty() ? kMainClock : operation.name());
  if (auto ok = CheckOperation(operation); !ok) return Forward(ok);
  if (auto ok = CheckName(name); !ok) return Forward(ok, "name");
  if (auto ok = CheckServerTime(server_ms); !ok) return Forward(ok, "server_ms");
  const SnapshotPtr current = timeline.InEffectAt(server_ms);
  if (!current) return Fail(ErrorCode::kOutOfRange, "server time {} is before the pack", server_ms);
  const EntryPtr& old = current->Find(name);
  if (old && !old->spec().has_clock()) return InvalidArgument("{}: is no clock", AssetLabel(name));

  v1::StoredAsset stored;
  if (old) stored = old->stored();
  stored.mutable_spec()->set_name(name);
  stored.mutable_spec()->mutable_clock();
  *stored.mutable_state()->mutable_clock() =
      Operate(old ? old->state().clock() : NewClock(server_ms), operation, server_ms);
  const std::array<EntryPtr, 1> clock = {std::make_shared<Entry>(std::move(stored))};
  const auto with_clock = [&](const Snapshot& snapshot, double effect_ms) {
    v1::Commit header = snapshot.header();
    header.set_effect_ms(effect_ms);
    return snapshot.After(header, clock);
  };

  Timeline changed(timeline.oldest());
  for (const SnapshotPtr& snapshot : timeline.snapshots()) {
    if (snapshot->effect_ms() > server_ms) {
      changed.Append(with_clock(*snapshot, snapshot->effect_ms()));
    } else if (snapshot != timeline.oldest()) {
      changed.Append(snapshot);
    }
    if (snapshot == current) changed.Append(with_clock(*current, server_ms));
  }
  return changed;
}

}  // namespace curvecast
