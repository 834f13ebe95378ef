#pragma once

#include "curvecast/core/motion/sequence.h"
#include "curvecast/core/motion/shot.h"
#include "curvecast/core/world/playback/playheads.h"
#include "curvecast/core/world/revisions/history.h"

namespace curvecast {

class Journey;
struct Crew;

// A timed asset at one instant, with all that decides what it shows. It points to the asset.
struct Playback {
  // As it is published, in the run of the clock that it has in `scene`. Fails if it is not timed.
  [[nodiscard]] static Result<Playback> Of(const History& history, const Scene& scene,
                                           const Target& target);
  // The same with no phase or blend.
  [[nodiscard]] static Result<Playback> AsAuthored(const Scene& scene, const Target& target);

  // An instance of `target`, as its own fields have it. InstancePlayer also follows later edits.
  // Fails, naming the field, for a bad one.
  [[nodiscard]] static Result<Playback> Of(const Scene& scene, const Target& target,
                                           const v1::Instance& instance);

  [[nodiscard]] double ClockMs() const { return head.clock.At(head.server_ms); }

  // Fails if an instance's transform or blend makes it overflow.
  [[nodiscard]] Result<Reading> Read(std::optional<Wrap> wrap = {}) const;

  // The same for a dolly. `look_at` takes the place of its subject.
  [[nodiscard]] Result<Shot> Shoot(const std::optional<Vec3>& look_at = {}) const;

  // The same for a sequence. `out` has room for each of its nodes, or is empty.
  [[nodiscard]] SequenceSample Pose(std::span<NodePose> out) const;

  // Adds a row to `out`, and counts it. Fails as Read does.
  [[nodiscard]] Result<> AppendTo(const Sampling& sampling, v1::Samples& out) const;

  // Whether Read gives just what the asset shows at the head's AssetMs.
  [[nodiscard]] bool IsPlain() const { return head.IsPlain() && !crew; }

  const TimedAsset* asset;
  Playhead head;
  // For a steered instance, this takes the place of the head's AssetMs.
  std::shared_ptr<const Journey> journey;
  // For a dolly that is no instance: its parts, each with its own clock, phase and blend.
  std::shared_ptr<const Crew> crew;
};

}  // namespace curvecast
