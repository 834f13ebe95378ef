#pragma once

#include "curvecast/core/world/assets/mover_asset.h"
#include "curvecast/core/world/playback/turnout.h"
#include "curvecast/core/world/revisions/target.h"
#include "curvecast/v1/instance.pb.h"

namespace curvecast {

// What an instance plays from its start, or from a switch, until the next switch.
struct Act {
  // An asset of the act, and a time on that one's own axis.
  struct Cue {
    const TimedAsset* asset;
    double time_ms;
    // To add to its `travelled`.
    double travelled;
  };

  [[nodiscard]] Cue At(double time_ms) const {
    if (!IsOnRing(time_ms)) return {asset.get(), time_ms, 0};
    return {ring.get(), (time_ms - handover_ms) + ring_ms, ring_travelled};
  }
  [[nodiscard]] bool IsOnRing(double time_ms) const {
    return ring && (time_ms > handover_ms) != backing;
  }

  std::shared_ptr<const TimedAsset> asset;
  // What it has switched to, or null.
  PathPtr route;
  // As in the message SwitchPlace.
  bool backing = false;
  bool turned = false;
  // If `asset` only leads onto a closed route: the mover that goes round it. That takes over at
  // `handover_ms`, which is `ring_ms` on its own axis.
  MoverPtr ring;
  double handover_ms = HUGE_VAL;
  double ring_ms = 0;
  double ring_travelled = 0;
};

// Makes the movers that an instance plays after its switches.
//
// A switch lays the old path, up to the junction, in front of the new route. So a train's carriages
// stay on the track behind it, a drive carries its speed through the junction, and backing up goes
// back the way that it came.
class Switcher {
 public:
  // A switch that has been thrown in time.
  struct Taken {
    Act act;
    // The time in `act` at which the mover is where it was.
    double time_ms = 0;
    v1::SwitchPlace thrown;
  };

  // Both must outlive this. `target` must be timed, and for a switch must be a mover.
  Switcher(const Snapshot& content, const Target& target);

  [[nodiscard]] Act First() const;

  // `backing` says whether it is played backwards. Nothing if every junction with the route has
  // been passed, or if it has switched to it already. Errors begin with the change's field.
  [[nodiscard]] Result<std::optional<Taken>> Switch(const v1::InstanceChange& change,
                                                    const Act& act, double time_ms,
                                                    bool backing) const;

 private:
  [[nodiscard]] Result<PathPtr> RouteOf(const v1::InstanceChange& change) const;
  // The mover's stops, wherever `path` passes them.
  [[nodiscard]] std::vector<Stop> StopsOn(const PathAsset& path) const;
  // The instance's mover on `path`. It makes one pass, or goes round and round a closed path. It
  // also comes to rest at the distance `rest`.
  [[nodiscard]] Result<MoverPtr> Mount(const PathPtr& path, const v1::SwitchPlace& thrown,
                                       double from_distance, std::optional<double> rest) const;
  [[nodiscard]] Result<Taken> Join(const AnyMover& mover, const v1::SwitchPlace& thrown,
                                   double share_of_wait, const Turnout& turnout,
                                   const PathPtr& route) const;

  const Snapshot& content_;
  const Target& target_;
  // The spec that gives the timing: the target's own, or for a carriage its leader's.
  const v1::Mover* timing_;
};

// The spec of the mover at the head of a train, or else the target's own.
[[nodiscard]] const v1::Asset& LeadingSpec(const Snapshot& content, const Target& target);

}  // namespace curvecast
