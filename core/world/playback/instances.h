#pragma once

#include <map>
#include <utility>
#include <vector>

#include "curvecast/core/world/playback/playback.h"

namespace curvecast {

// Plays instances, taking each across the edits since its `revision`. For one thread at a time.
class InstancePlayer {
 public:
  // `history` must outlive this.
  explicit InstancePlayer(const History& history) : history_(history) {}

  // `target` is the instance's, in the scene's content. Fails as Playback::Of does, and with
  // kOutOfRange if an edit is no longer at hand.
  [[nodiscard]] Result<Playback> Play(const Scene& scene, const Target& target,
                                      const v1::Instance& instance);

  // An instance that plays the same from the scene's revision on, and needs no edit before it.
  [[nodiscard]] Result<v1::Instance> Rebase(const Scene& scene, const Target& target,
                                            const v1::Instance& instance);

  // The edits that were crossed, and the items that were compiled for them, since the last call.
  [[nodiscard]] size_t TakeWork() { return std::exchange(work_, 0); }

 private:
  // The steps that edited the instance's target after its revision, the last first.
  [[nodiscard]] Result<std::vector<Step>> EditsOf(const Snapshot& content,
                                                  const v1::Instance& instance);

  const History& history_;
  // Those that were read from the archive.
  std::map<uint64_t, Step> steps_;
  size_t work_ = 0;
};

// An instance of an asset that sets off at the scene's instant.
[[nodiscard]] Result<v1::Instance> StartInstance(const Scene& scene, const std::string& name);

// The last edit of an instance's stored asset, of the parts of an inline one, or of what it
// switches to. An empty one if there is none.
[[nodiscard]] const v1::Edit& LastEdit(const Snapshot& snapshot, const v1::Instance& instance);

// Takes `instance` from its target in `before` to that in the scene, at the scene's instant. It
// changes only the phase, the blend and the steering, and leaves one that `before` cannot play as
// it is.
void CarryInstance(const Snapshot& before, const Scene& scene, const v1::Edit& edit,
                   v1::Instance& instance);

}  // namespace curvecast
