#pragma once

#include <span>
#include <string>
#include <vector>

#include "curvecast/core/motion/internal/mover_batch.h"
#include "curvecast/core/world/assets/timed_asset.h"
#include "curvecast/core/world/revisions/history.h"

namespace curvecast {

// The entries of the movers under `prefix`, in order of name.
[[nodiscard]] std::vector<const Entry*> MoversUnder(const Snapshot& snapshot,
                                                    std::string_view prefix);

// The phases and blends that a roster's movers have in certain runs.
struct RosterStates {
  // One whose playhead is not plain until `end_ms`: it blends, or waits to be played.
  struct Blended {
    double end_ms;
    const TimedAsset* asset;
    StatePtr state;
    size_t row;
    // Unset if it waits.
    std::optional<internal::Fade> blend;
    // As MoverColumns::Blend takes it.
    internal::Arc arc;
  };
  // Those of one of the roster's groups.
  struct Group {
    // The run. No clock has an empty name.
    std::string clock;
    uint64_t run = 0;
    std::vector<double> phases_ms;
    // The last to end comes first, and those that end together are in order of row.
    std::vector<Blended> blended;

    void SortBlended();
  };

  std::vector<Group> groups;
};

// Movers of one revision and one type of point, laid out to be sampled together. Immutable: share
// it freely between threads. Each call's scene must have the content that it was made from.
template <BuiltInPoint T>
class Roster {
 public:
  // Takes those of `movers` that compile and have T's dimensions. Their order gives the rows.
  explicit Roster(std::span<const Entry* const> movers);

  [[nodiscard]] const std::vector<std::string>& names() const { return names_; }

  // Whether `states`, which are empty or this roster's, are those of the scene's runs.
  [[nodiscard]] bool IsCurrent(const Scene& scene, const RosterStates& states) const;
  // Makes them so. Fails if a clock is missing. On a replica it allocates only the first time.
  [[nodiscard]] Result<> Update(const History& history, const Scene& scene,
                                RosterStates& states) const;

  // Fills the rows with the bits that Playback gives. The states must be current.
  void Sample(const Scene& scene, const RosterStates& states, const MoverColumns<T>& out) const;

 private:
  // The movers that name one clock.
  struct Group {
    std::string clock;
    MoverBatch<T> batch;
    // The indices of the batch's members that have a phase or a blend in some run, or wait.
    std::vector<size_t> edited;
  };

  [[nodiscard]] static Result<const Entry*> ClockOf(const Group& group, const Scene& scene) {
    return scene.FindClock(scene.clock.empty() ? group.clock : scene.clock);
  }

  std::vector<std::string> names_;
  std::vector<const Entry*> entries_;
  std::vector<Group> groups_;
};

extern template class Roster<double>;
extern template class Roster<Vec2>;
extern template class Roster<Vec3>;
extern template class Roster<Vec4>;

}  // namespace curvecast
