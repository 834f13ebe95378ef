#pragma once

#include <algorithm>
#include <array>
#include <vector>

#include "curvecast/core/curves/spline.h"

namespace curvecast::bench {

// The usual way to walk a spline by distance, as a baseline: add up 64 chords per segment, find the
// chord by binary search, interpolate the parameter, and evaluate the cubic. All of it is inline.
template <BuiltInPoint T>
class ChordTable {
 public:
  static constexpr int kChordsPerSegment = 64;

  // The spline's segments must be of degree 3 or less.
  explicit ChordTable(const Spline<T>& spline) {
    T previous = spline.At(0);
    distances_.push_back(0);
    for (int segment = 0; segment < spline.segment_count(); ++segment) {
      const CubicBezier<T> cubic = spline.Segment(segment).ToCubic();
      const T first = cubic.p1 - cubic.p0;
      const T second = cubic.p2 - cubic.p1;
      const T third = cubic.p3 - cubic.p2;
      terms_.push_back({cubic.p0, first * 3, (second - first) * 3, third - second * 2 + first});
      for (int chord = 1; chord <= kChordsPerSegment; ++chord) {
        const T point = cubic.At(static_cast<double>(chord) / kChordsPerSegment);
        distances_.push_back(distances_.back() + Length(point - previous));
        previous = point;
      }
    }
  }

  [[nodiscard]] double length() const { return distances_.back(); }

  [[nodiscard, gnu::always_inline]] T AtDistance(double distance) const {
    const auto after = std::upper_bound(distances_.begin() + 1, distances_.end() - 1, distance);
    return OnChord(static_cast<size_t>(after - distances_.begin()) - 1, distance);
  }

  // For distances that rise: `chord` is where the last one was, and starts as 0.
  [[nodiscard, gnu::always_inline]] T AtLaterDistance(double distance, size_t& chord) const {
    while (distance >= distances_[chord + 1] && chord + 2 < distances_.size()) ++chord;
    return OnChord(chord, distance);
  }

 private:
  [[nodiscard, gnu::always_inline]] T OnChord(size_t chord, double distance) const {
    const double share =
        (distance - distances_[chord]) / (distances_[chord + 1] - distances_[chord]);
    const double t = (static_cast<double>(chord % kChordsPerSegment) + share) / kChordsPerSegment;
    const std::array<T, 4>& terms = terms_[chord / kChordsPerSegment];
    return terms[0] + (terms[1] + (terms[2] + terms[3] * t) * t) * t;
  }

  std::vector<double> distances_;
  // Each segment's factors of the powers of t.
  std::vector<std::array<T, 4>> terms_;
};

}  // namespace curvecast::bench
