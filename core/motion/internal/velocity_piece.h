#pragma once

// Searching a segment's directions by halving. Internal to paths.

#include <algorithm>
#include <span>
#include <utility>

#include "curvecast/core/curves/internal/de_casteljau.h"

namespace curvecast::internal {

// The control points of a segment's velocity from `t0` to `t1`, whose hull holds that velocity.
// They are scaled to a length of at most 1, so their products stay in range.
class VelocityPiece {
 public:
  explicit VelocityPiece(std::span<const Vec3> velocity) : size_(velocity.size()) {
    double largest = 0;
    for (const Vec3& v : velocity) largest = std::max(largest, Magnitude(v));
    for (size_t i = 0; i < size_; ++i) points_[i] = largest > 0 ? velocity[i] / largest : Vec3{};
  }

  // A piece has room for many points, and most use three.
  VelocityPiece(const VelocityPiece& other) : size_(other.size_), t0_(other.t0_), t1_(other.t1_) {
    for (size_t i = 0; i < size_; ++i) points_[i] = other.points_[i];
  }
  VelocityPiece& operator=(const VelocityPiece&) = delete;

  [[nodiscard]] double t0() const { return t0_; }
  [[nodiscard]] double t1() const { return t1_; }

  // Points the way that the piece goes on the whole.
  [[nodiscard]] Vec3 Sum() const {
    Vec3 sum{};
    for (size_t i = 0; i < size_; ++i) sum = sum + points_[i];
    return sum;
  }

  template <typename Predicate>
  [[nodiscard]] bool All(Predicate predicate) const {
    return std::all_of(points_.begin(), points_.begin() + size_, predicate);
  }

  [[nodiscard]] std::pair<VelocityPiece, VelocityPiece> Halves() const {
    std::pair halves(*this, *this);
    KeepBefore(std::span(halves.first.points_.data(), size_), 0.5);
    KeepAfter(std::span(halves.second.points_.data(), size_), 0.5);
    halves.first.t1_ = halves.second.t0_ = (t0_ + t1_) / 2;
    return halves;
  }

 private:
  // Only the first `size_` are set.
  Polygon<Vec3> points_;
  size_t size_;
  double t0_ = 0;
  double t1_ = 1;
};

}  // namespace curvecast::internal
