#pragma once

#include <span>
#include <string>
#include <vector>

#include "curvecast/core/motion/internal/mover_batch.h"
#include "curvecast/core/world/revisions/history.h"

namespace curvecast {

// The entries of the movers under `prefix`, in order of name.
[[nodiscard]] std::vector<const Entry*> MoversUnder(const Snapshot& snapshot,
                                                    std::string_view prefix);

// Movers of one revision and one type of point, laid out to be sampled together. Immutable: share
// it freely between threads.
template <BuiltInPoint T>
class Roster {
 public:
  // Takes those of `movers` that compile and have T's dimensions. Their order gives the rows.
  explicit Roster(std::span<const Entry* const> movers);

  [[nodiscard]] const std::vector<std::string>& names() const { return names_; }

  // Fills the rows with the bits that Playback gives. The scene's content must hold the entries
  // that this was made from. Fails if a clock is missing, and otherwise allocates nothing.
  [[nodiscard]] Result<> Sample(const Scene& scene, const MoverColumns<T>& out) const;

 private:
  struct Blended {
    double end_ms;
    const Entry* entry;
    size_t row;
  };
  // The movers that name one clock.
  struct Group {
    std::string clock;
    MoverBatch<T> batch;
    // The last to end comes first.
    std::vector<Blended> blended;
  };

  std::vector<std::string> names_;
  std::vector<Group> groups_;
};

extern template class Roster<double>;
extern template class Roster<Vec2>;
extern template class Roster<Vec3>;
extern template class Roster<Vec4>;

}  // namespace curvecast
