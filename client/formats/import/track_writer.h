#pragma once

#include <array>
#include <functional>
#include <string>
#include <vector>

#include "curvecast/client/formats/import.h"
#include "curvecast/core/math/vec.h"

namespace curvecast {

// How far a fitted curve strays: this share of what its values cover between two of the file's
// keys, or this much in each component of a rotation.
inline constexpr double kFitTolerance = 1e-5;

// A value between two keys, by the share of the way. Components beyond the track's size are 0.
using Blend = std::function<Vec4(double share)>;

// One end of a Bézier in time and one value: the handle's length as a share of the interval, and
// the value by which it rises from its key.
struct BezierHandle {
  double weight = 1.0 / 3;
  double rise = 0;
};

// What the tracks of one file have in common.
struct FittingTotals {
  size_t keys = 0;
  size_t fitted_tracks = 0;

  // Says that some tracks were fitted, if any were.
  void AddNote(std::vector<std::string>& notes) const;
};

// Makes a track that runs from 0 to a clip's length out of an engine's intervals, which are given
// in order of time. What lies outside is cut off, and the first and last values hold up to the
// ends.
class TrackWriter {
 public:
  TrackWriter(int size, bool is_rotation, double length_ms, FittingTotals& totals);

  void Hold(double from_ms, double to_ms, const Vec4& value);
  // A slerp in a rotation track.
  void Line(double from_ms, double to_ms, const Vec4& from, const Vec4& to);
  // A Bézier for each component. Exact if their weights agree, and keys can hold them.
  void Beziers(double from_ms, double to_ms, const Vec4& from, const Vec4& to,
               const std::array<BezierHandle, 4>& out, const std::array<BezierHandle, 4>& in);
  // Exact for a cubic in time, and otherwise within kFitTolerance.
  void Curve(double from_ms, double to_ms, const Blend& blend);
  // The value at one instant, as that of the last key.
  void Instant(double time_ms, const Vec4& value);

  // Fails if the file makes too many keys, or a number that is not finite. The track has no keys if
  // nothing was given.
  [[nodiscard]] Result<v1::Track> Finish() &&;

  // What Beziers() is given, as a function.
  [[nodiscard]] static Blend BlendOfBeziers(const Vec4& from, const Vec4& to,
                                            const std::array<BezierHandle, 4>& out,
                                            const std::array<BezierHandle, 4>& in);

 private:
  // The part of an interval that is inside the clip.
  struct Part {
    double from_ms, to_ms;
    double from_share, to_share;
    [[nodiscard]] bool empty() const { return !(from_ms < to_ms); }
  };

  [[nodiscard]] double Snapped(double time_ms) const;
  [[nodiscard]] Part Clip(double from_ms, double to_ms) const;
  void Append(double time_ms, const Vec4& value);
  v1::Key& Begin(double time_ms, const Vec4& value);
  void AddHermite(const Part& part, const Vec4& from, const Vec4& to, const Vec4& out_slope,
                  const Vec4& in_slope);
  void Fit(const Part& part, const Blend& blend, double tolerance, int depth);

  int size_;
  double length_ms_;
  FittingTotals& totals_;
  v1::Track track_;
  Vec4 last_value_{};
  bool is_fitted_ = false;
  bool is_finite_ = true;
};

// A track for a clip's events: always 0, with those of `markers` that are within the clip.
[[nodiscard]] v1::Track TrackOfMarkers(const std::vector<v1::Marker>& markers, double length_ms);

}  // namespace curvecast
