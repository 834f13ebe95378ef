#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>

#include "curvecast/core/curves/spline.h"

namespace curvecast {

// Nodes along a spline: one at each end of a segment, and `between` more inside each. Every node
// links to the next. On a closed spline the last links to the first, which is not repeated. It must
// not outlive the spline.
template <BuiltInPoint T>
class NodeChain {
 public:
  // Within a segment the nodes are even in distance, or else in `u`.
  NodeChain(const Spline<T>& spline, uint32_t between, bool even_in_distance)
      : spline_(&spline), per_segment_(uint64_t{between} + 1), by_distance_(even_in_distance) {}

  [[nodiscard]] uint64_t size() const {
    return per_segment_ * spline_->segment_count() + (spline_->closed() ? 0 : 1);
  }

  [[nodiscard]] std::optional<uint64_t> Next(uint64_t node) const {
    if (node + 1 < size()) return node + 1;
    return spline_->closed() ? std::optional<uint64_t>(0) : std::nullopt;
  }

  [[nodiscard]] double U(uint64_t node) const {
    const uint64_t segment = node / per_segment_;
    const auto start = static_cast<double>(segment);
    const auto step = static_cast<double>(node % per_segment_);
    const auto steps = static_cast<double>(per_segment_);
    if (step == 0 || !by_distance_) return start + step / steps;
    const double along = spline_->SegmentLength(static_cast<int>(segment)) / steps * step;
    if (along == 0) return start + step / steps;
    return std::clamp(spline_->UAt(spline_->DistanceAt(start) + along), start, start + 1);
  }

  // The unit vector to the next node. Nothing if there is none, or it is in the same place.
  [[nodiscard]] std::optional<T> TowardsNext(uint64_t node) const {
    const std::optional<uint64_t> next = Next(node);
    if (!next) return std::nullopt;
    const T link = spline_->At(U(*next)) - spline_->At(U(node));
    double largest = 0;
    for (int axis = 0; axis < kDimensions<T>; ++axis) {
      largest = std::max(largest, std::abs(Component(link, axis)));
    }
    if (largest == 0) return std::nullopt;
    const T scaled = link / largest;  // So that its square neither overflows nor vanishes.
    return scaled / Length(scaled);
  }

 private:
  const Spline<T>* spline_;
  uint64_t per_segment_;
  bool by_distance_;
};

}  // namespace curvecast
