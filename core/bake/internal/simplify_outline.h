#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <vector>

#include "curvecast/core/math/vec.h"

namespace curvecast::internal {

// Where two segments of a simplified path meet.
struct Joint {
  Vec4 position;
  // The unit tangent that both share. None at a corner, or at an open end that is free to turn.
  std::optional<Vec4> direction;
  bool is_pin = false;
};

// A polyline that is to be simplified, seen at the scale of a tolerance so that noise does not pass
// for shape. Paths of fewer dimensions leave the other coordinates 0.
class Outline {
 public:
  using Index = std::ptrdiff_t;

  // The vertices that must be joints, each with the line that its direction is to lie on, if any.
  using Pins = std::map<Index, std::optional<Vec4>>;

  // There are at least two `vertices`. A closed outline has its first again at the end.
  Outline(std::vector<Vec4> vertices, bool closed, double tolerance, Pins pins);

  [[nodiscard]] double tolerance() const { return tolerance_; }
  [[nodiscard]] Index last() const { return static_cast<Index>(vertices_.size()) - 1; }

  // On a closed outline, these take indices up to a lap beyond either end.
  [[nodiscard]] const Vec4& At(Index i) const { return vertices_[i - Lap(i) * last()]; }
  // Roughly the distance from the start, without the length that jitter adds.
  [[nodiscard]] double Along(Index i) const {
    return along_[i - Lap(i) * last()] + along_.back() * static_cast<double>(Lap(i));
  }

  // The first sharp corner or pin after vertex `i`, or else last().
  [[nodiscard]] Index NextCorner(Index i) const;

  // A joint within half the tolerance of vertex `i`, and exactly on a corner, a pin or an open end.
  [[nodiscard]] Joint JointAt(Index i) const;

 private:
  struct Trend;

  [[nodiscard]] Index Lap(Index i) const { return i < 0 ? -1 : static_cast<Index>(i > last()); }
  void FindCorners(const std::vector<Index>& stations);
  [[nodiscard]] Trend TrendAt(Index i, Index from, Index to) const;

  std::vector<Vec4> vertices_;
  bool closed_;
  double tolerance_;
  Pins pins_;
  std::vector<double> along_;
  // In order. An open outline's ends count, and a closed one has those of the laps on either side.
  std::vector<Index> corners_;
};

}  // namespace curvecast::internal
