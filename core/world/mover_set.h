#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "curvecast/core/world/view.h"

namespace curvecast {

template <BuiltInPoint T>
class Roster;
struct RosterStates;

struct MoverSetOptions {
  // Whether to fill MoverSet::orientations(), which takes longer.
  bool orientations = false;
};

// Game code's hold on all the movers under a prefix, which it samples together into columns, with
// the bits that View::Move gives. It leaves out those with other dimensions than T, and those that
// this version cannot evaluate. Like a Handle it survives reloads, and is for one thread at a time.
template <BuiltInPoint T>
class MoverSet {
 public:
  // An empty prefix means all.
  explicit MoverSet(std::string prefix, MoverSetOptions options = {})
      : prefix_(std::move(prefix)), options_(options) {}

  // Fills the columns for the view's instant. Given another revision than last time, it first looks
  // the movers up again; apart from that it allocates nothing and takes no lock. Fails with
  // kNotFound if a mover's clock is missing, and then leaves the set empty.
  [[nodiscard]] Result<> Sample(const View& view);

  // Entry i of each column belongs to names()[i], and the names are in order. A new revision may
  // add and remove rows. The spans are good until the next call of Sample.
  [[nodiscard]] std::span<const std::string> names() const;
  // These are the fields of MoverSample. Headings are 0 except in 2D.
  [[nodiscard]] std::span<const T> positions() const { return positions_; }
  [[nodiscard]] std::span<const T> velocities() const { return velocities_; }
  [[nodiscard]] std::span<const T> directions() const { return directions_; }
  [[nodiscard]] std::span<const double> headings() const { return headings_; }
  [[nodiscard]] std::span<const double> distances() const { return distances_; }
  // Empty unless the options ask for them.
  [[nodiscard]] std::span<const Quaternion> orientations() const { return orientations_; }

 private:
  // Takes a roster, or none, and gives the columns its size.
  void Adopt(std::shared_ptr<const Roster<T>> roster);

  std::string prefix_;
  MoverSetOptions options_;
  // What the roster was made from. This does not keep a revision's assets in memory.
  std::weak_ptr<const Snapshot> content_;
  std::shared_ptr<const Roster<T>> roster_;
  // Copies of a set share these until one of them needs others.
  std::shared_ptr<RosterStates> states_;
  std::vector<T> positions_;
  std::vector<T> velocities_;
  std::vector<T> directions_;
  std::vector<double> headings_;
  std::vector<double> distances_;
  std::vector<Quaternion> orientations_;
};

extern template class MoverSet<double>;
extern template class MoverSet<Vec2>;
extern template class MoverSet<Vec3>;
extern template class MoverSet<Vec4>;

}  // namespace curvecast
