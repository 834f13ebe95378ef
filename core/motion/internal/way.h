#pragma once

#include <string>

#include "curvecast/core/motion/internal/ruler.h"

namespace curvecast::internal {

// A number for each point, which is the same for points at the same position.
template <BuiltInPoint T>
[[nodiscard]] std::vector<uint64_t> Fingerprints(std::span<const T> points);

// A spline or a route of any number of dimensions, with what tells its parts from those of another
// version of it. Immutable: share it freely between threads.
class Way {
 public:
  // A part that lies on one spline. A spline is one such part itself.
  struct Stretch {
    const Way* spline;
    // As in LegTable::Stretch.
    double start;
    double from;
    double to;
    bool reverse;

    [[nodiscard]] double end() const { return start + (to - from); }
    // Between the way's distance and the spline's. Each is held within the stretch.
    [[nodiscard]] double OnSpline(double distance) const;
    [[nodiscard]] double OnWay(double spline_distance) const;
  };

  // A spline. `ruler`, which is by distance, must outlive this.
  Way(const Ruler& ruler, std::string name, std::vector<uint64_t> fingerprints);
  // A route, with the spline under each of the table's stretches. They must outlive this.
  Way(const Ruler& ruler, const LegTable& legs, std::span<const Way* const> splines);
  Way(const Way&) = delete;

  [[nodiscard]] const Ruler& ruler() const { return ruler_; }
  [[nodiscard]] bool closed() const { return ruler_.closed; }
  [[nodiscard]] double length() const { return ruler_.length; }
  [[nodiscard]] bool is_route() const { return stretches_[0].spline != this; }
  [[nodiscard]] std::span<const Stretch> stretches() const { return stretches_; }
  // The last that begins at or before `distance`, or else the first.
  [[nodiscard]] size_t StretchAt(double distance) const;

  // The rest is for a spline.
  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] std::span<const uint64_t> fingerprints() const { return fingerprints_; }
  // It never falls as `point` rises, so the first of a closed B-spline's is negative.
  [[nodiscard]] double DistanceOfPoint(size_t point) const;
  // Whether a segment begins or ends there. A Bézier curve's handles are no joints.
  [[nodiscard]] bool IsJoint(size_t point) const;

 private:
  const Ruler& ruler_;
  std::string name_;
  std::vector<uint64_t> fingerprints_;
  std::vector<Stretch> stretches_;
};

}  // namespace curvecast::internal
