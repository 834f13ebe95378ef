#pragma once

// Two ways of choosing `up` along a 3D spline; Path is the way to use them. Each is immutable once
// Build has returned without a pause. It must be asked with the spline that it was built for, and
// that spline's direction at `u`.

#include <cstddef>
#include <vector>

#include "curvecast/core/curves/spline.h"
#include "curvecast/core/internal/pile.h"
#include "curvecast/core/math/quaternion.h"

namespace curvecast::internal {

// `up` turned by `angle` radians about `direction`. They are unit vectors at right angles.
[[nodiscard]] Vec3 Rolled(const Vec3& up, const Vec3& direction, double angle);

// Path::Left, for a place with this frame.
template <BuiltInPoint T>
[[nodiscard]] T LeftOf([[maybe_unused]] const T& direction, [[maybe_unused]] const Vec3& up) {
  if constexpr (kDimensions<T> == 2) return {0 - direction[1], direction[0]};
  if constexpr (kDimensions<T> == 3) return Cross(up, direction);
  return T{};
}

// As near to +Y as the direction allows. Where the direction is vertical for an instant, `up` is
// its limit. On a vertical stretch it is as if the path had pitched into it from its last heading;
// failing that from its next, and failing that from +Z. Holds memory only for such stretches.
class UprightFraming {
 public:
  void Build(const Spline<Vec3>& spline, Stages& stages);

  [[nodiscard]] Vec3 Up(const Spline<Vec3>& spline, double u, const Vec3& direction) const;
  [[nodiscard]] size_t HeapBytes() const { return stretches_.capacity() * sizeof(Stretch); }

 private:
  // A run of vertical segments.
  struct Stretch {
    int first_segment;
    Vec3 heading;
  };

  [[nodiscard]] Vec3 HeadingWhereVertical(const Spline<Vec3>& spline, double u) const;

  std::vector<Stretch> stretches_;
  // Whether Build has stopped inside one.
  bool in_stretch_ = false;
};

// The rotation-minimising frame. A corner turns it by the smallest rotation, and a reversal or a
// cusp keeps `up`. On a closed spline the smaller angle of mismatch at the seam is spread in
// proportion to distance.
class MinimalTwistFraming {
 public:
  MinimalTwistFraming(const Spline<Vec3>& spline, const Vec3& first_up);
  void Build(const Spline<Vec3>& spline, Stages& stages);

  [[nodiscard]] Vec3 Up(const Spline<Vec3>& spline, double u, const Vec3& direction) const;
  [[nodiscard]] size_t HeapBytes() const;

 private:
  class Builder;

  // The frame at the start of a piece of a segment. A query carries it on from there.
  struct Node {
    double t;
    Vec3 direction;
    Vec3 up;
    // False where the piece adds no twist of its own: it is straight, or all but stands still.
    bool bends;
  };

  std::vector<Node> nodes_;
  // Where each segment's nodes begin, and then their end.
  std::vector<size_t> first_nodes_;
  // The angle that is spread over a closed spline.
  double seam_angle_ = 0;

  // For Build: the first `up`, the frame that it has reached, and the nodes so far.
  Vec3 first_up_;
  Vec3 last_direction_;
  Vec3 last_up_;
  Pile<Node> added_;
};

}  // namespace curvecast::internal
