#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "curvecast/core/math/vec.h"

namespace curvecast::internal {

// Splines that meet at junctions, as a graph to search. Immutable: share it freely between threads.
class Network {
 public:
  // A place on one of the splines, which are numbered from 0.
  struct Spot {
    uint32_t spline;
    double distance;
  };

  // One side of a junction.
  struct Halt {
    Spot spot;
    Vec4 position;
    // The spline's direction as it arrives there, and as it leaves.
    Vec4 arriving;
    Vec4 leaving;
  };

  struct Line {
    double length;
    bool closed;
  };

  enum class Use : uint8_t { kBothWays, kForwardOnly, kAvoided };

  struct Request {
    Spot start;
    Spot end;
    // Where the end is.
    Vec4 goal;
    bool may_start_forward = true;
    bool may_start_in_reverse = true;
    // For each spline. Empty means both ways for all.
    std::span<const Use> uses;
    // The least cosine of a turn. Unset means any turn.
    std::optional<double> least_cosine;
  };

  // The ends of a step are indices of the constructor's `halts`, or else one of these.
  static constexpr uint32_t kStart = UINT32_MAX;
  static constexpr uint32_t kEnd = UINT32_MAX - 1;

  // A run along one spline, in order of travel.
  struct Step {
    uint32_t spline;
    uint32_t from;
    uint32_t to;
    bool reverse;
    double length;
  };

  // Halts 2i and 2i + 1 are the two sides of one junction.
  Network(std::vector<Line> lines, std::vector<Halt> halts);

  // The shortest way, with a step from each junction to the next. Empty if there is none.
  [[nodiscard]] std::vector<Step> Find(const Request& request) const;

 private:
  class Search;

  // From a node to the next one along a spline.
  struct Arc {
    double length;
    uint32_t node;
    uint32_t spline;
    // Indices of `halts_`.
    uint32_t from;
    uint32_t to;
    bool reverse;
  };

  // The halts of a spline in order, one for each place.
  [[nodiscard]] std::span<const uint32_t> HaltsOn(uint32_t spline) const;

  std::vector<Line> lines_;
  std::vector<Halt> halts_;
  // For each halt. A node is all the halts that are tied to each other.
  std::vector<uint32_t> nodes_;
  std::vector<Vec4> node_positions_;
  // Each list has the items of all splines or nodes in a row, and then where those of each begin.
  std::vector<uint32_t> ordered_, first_ordered_;
  std::vector<Arc> arcs_;
  std::vector<uint32_t> first_arcs_;
};

}  // namespace curvecast::internal
