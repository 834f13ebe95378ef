#include "curvecast/client/formats/import/track_writer.h"

#include <algorithm>
#include <cmath>

#include "curvecast/core/internal/meter.h"
#include "curvecast/core/math/quaternion.h"
#include "curvecast/core/world/assets/name.h"

namespace curvecast {
namespace {

constexpr size_t kMostFittedKeys = 2'000'000;
// Only a jump or an upright tangent is halved this often.
constexpr int kMostHalvings = 26;
// Where a fit is compared. The thirds are at 4 and 8. The others are uneven, so that whole turns
// between them cannot pass for no motion.
constexpr double kProbes[] = {0,    0.04,    0.127, 0.22, 1.0 / 3, 0.43, 0.5,
                              0.59, 2.0 / 3, 0.79,  0.88, 0.963,   1};

template <typename T>
T BezierAt(const T& a, const T& b, const T& c, const T& d, double t) {
  const double s = 1 - t;
  return a + (b - a) * (3 * s * s * t) + (c - a) * (3 * s * t * t) + (d - a) * (t * t * t);
}

double LargestOf(const Vec4& v) {
  return std::max({std::abs(v[0]), std::abs(v[1]), std::abs(v[2]), std::abs(v[3])});
}

// The parameter at which a Bézier in time reaches `share` of its interval.
double ParameterAt(double share, double out_weight, double in_weight) {
  if (share <= 0 || share >= 1 || (out_weight == 1.0 / 3 && in_weight == 1.0 / 3)) return share;
  double low = 0;
  double high = 1;
  for (int i = 0; i < 52; ++i) {
    const double middle = (low + high) / 2;
    (BezierAt(0.0, out_weight, 1 - in_weight, 1.0, middle) < share ? low : high) = middle;
  }
  return low;
}

}  // namespace

void FittingTotals::AddNote(std::vector<std::string>& notes) const {
  if (fitted_tracks == 0) return;
  notes.push_back(fmt::format(
      "tracks whose curves no key holds exactly, and which were fitted to within {} of their "
      "range: {}",
      kFitTolerance, fitted_tracks));
}

TrackWriter::TrackWriter(int size, bool is_rotation, double length_ms, FittingTotals& totals)
    : size_(size), length_ms_(length_ms), totals_(totals) {
  track_.set_rotation(is_rotation);
}

// A file rounds a clip's length and its last key's time separately.
double TrackWriter::Snapped(double time_ms) const {
  return std::abs(time_ms - length_ms_) <= 1e-5 * length_ms_ ? length_ms_ : time_ms;
}

TrackWriter::Part TrackWriter::Clip(double from_ms, double to_ms) const {
  from_ms = Snapped(from_ms);
  to_ms = Snapped(to_ms);
  const double start_ms = std::max(from_ms, 0.0);
  const double end_ms = std::min(to_ms, length_ms_);
  const double span_ms = to_ms - from_ms;
  if (!(start_ms < end_ms) || totals_.keys > kMostFittedKeys) return {};
  return {start_ms, end_ms, (start_ms - from_ms) / span_ms, (end_ms - from_ms) / span_ms};
}

void TrackWriter::Append(double time_ms, const Vec4& value) {
  internal::Hold(2 * sizeof(v1::Key));
  v1::Key& key = *track_.add_keys();
  key.set_time_ms(time_ms);
  // Adding zero turns -0 into 0.
  for (int i = 0; i < size_; ++i) key.add_value(value[i] + 0.0);
  is_finite_ = is_finite_ && std::isfinite(Dot(value, value));
  last_value_ = value;
  ++totals_.keys;
}

// The key with which an interval starts. It is the one that ended the last, unless the value jumps.
v1::Key& TrackWriter::Begin(double time_ms, const Vec4& value) {
  auto& keys = *track_.mutable_keys();
  if (keys.empty() && time_ms > 0) Append(0, value);
  if (keys.empty() || keys.rbegin()->time_ms() < time_ms) {
    if (!keys.empty()) keys.rbegin()->set_interp(v1::Key::STEP);
    Append(time_ms, value);
  } else if (LargestOf(value - last_value_) > 1e-12 * LargestOf(value)) {
    if (keys.size() == 1 || keys[keys.size() - 2].interp() == v1::Key::STEP) keys.RemoveLast();
    Append(time_ms, value);
  }
  return *keys.rbegin();
}

void TrackWriter::Instant(double time_ms, const Vec4& value) {
  time_ms = Snapped(time_ms);
  if (time_ms <= length_ms_ || track_.keys().empty()) {
    Begin(std::clamp(time_ms, 0.0, length_ms_), value);
  }
}

void TrackWriter::Hold(double from_ms, double to_ms, const Vec4& value) {
  const Part part = Clip(from_ms, to_ms);
  if (part.empty()) return;
  Begin(part.from_ms, value).set_interp(v1::Key::STEP);
  Append(part.to_ms, value);
}

void TrackWriter::Line(double from_ms, double to_ms, const Vec4& from, const Vec4& to) {
  const Part part = Clip(from_ms, to_ms);
  if (part.empty()) return;
  const auto at = [&](double share) {
    if (share == 0 || share == 1) return share == 0 ? from : to;
    return track_.rotation() ? Slerp(from, to, share) : from + (to - from) * share;
  };
  Begin(part.from_ms, at(part.from_share));
  Append(part.to_ms, at(part.to_share));
}

void TrackWriter::AddHermite(const Part& part, const Vec4& from, const Vec4& to,
                             const Vec4& out_slope, const Vec4& in_slope) {
  v1::Key& first = Begin(part.from_ms, from);
  first.set_interp(v1::Key::HERMITE);
  for (int i = 0; i < size_; ++i) first.add_out_slope(out_slope[i] + 0.0);
  Append(part.to_ms, to);
  for (int i = 0; i < size_; ++i) track_.mutable_keys()->rbegin()->add_in_slope(in_slope[i] + 0.0);
  is_finite_ = is_finite_ && std::isfinite(Dot(out_slope, out_slope) + Dot(in_slope, in_slope));
}

Blend TrackWriter::BlendOfBeziers(const Vec4& from, const Vec4& to,
                                  const std::array<BezierHandle, 4>& out,
                                  const std::array<BezierHandle, 4>& in) {
  return [=](double share) {
    return MakeVec<4>([&](int i) {
      if (from[i] == to[i] && out[i].rise == 0 && in[i].rise == 0) return from[i];
      return BezierAt(from[i], from[i] + out[i].rise, to[i] + in[i].rise, to[i],
                      ParameterAt(share, out[i].weight, in[i].weight));
    });
  };
}

void TrackWriter::Beziers(double from_ms, double to_ms, const Vec4& from, const Vec4& to,
                          const std::array<BezierHandle, 4>& out,
                          const std::array<BezierHandle, 4>& in) {
  const Part part = Clip(from_ms, to_ms);
  if (part.empty()) return;
  const auto fits_key = [](BezierHandle handle) {
    return handle.weight <= 1 && (handle.weight > 0 || (handle.weight == 0 && handle.rise == 0));
  };
  const auto slope_of = [&](BezierHandle handle) {
    return handle.rise == 0 ? 0 : handle.rise / (handle.weight * (part.to_ms - part.from_ms));
  };
  bool is_exact = part.from_share == 0 && part.to_share == 1;
  // A component that stays as it is goes with any weights.
  int leader = -1;
  for (int i = 0; i < size_; ++i) {
    if (from[i] == to[i] && out[i].rise == 0 && in[i].rise == 0) continue;
    if (leader < 0) leader = i;
    is_exact = is_exact && fits_key(out[i]) && fits_key(in[i]) &&
               out[i].weight == out[leader].weight && in[i].weight == in[leader].weight;
  }
  if (leader < 0) return Line(from_ms, to_ms, from, to);
  if (!is_exact) return Curve(from_ms, to_ms, BlendOfBeziers(from, to, out, in));
  AddHermite(part, from, to, MakeVec<4>([&](int i) { return slope_of(out[i]); }),
             MakeVec<4>([&](int i) { return -slope_of(in[i]); }));
  auto& keys = *track_.mutable_keys();
  if (out[leader].weight != 1.0 / 3) keys[keys.size() - 2].set_out_weight(out[leader].weight);
  if (in[leader].weight != 1.0 / 3) keys[keys.size() - 1].set_in_weight(in[leader].weight);
}

void TrackWriter::Curve(double from_ms, double to_ms, const Blend& blend) {
  const Part part = Clip(from_ms, to_ms);
  if (part.empty()) return;
  const Vec4 first = blend(0);
  double range = 0;
  for (const double share : kProbes) range = std::max(range, LargestOf(blend(share) - first));
  // Half, since the error is seen only at the probes.
  const double tolerance = kFitTolerance / 2 * (track_.rotation() ? 1 : range);
  Fit(part, blend, std::max(tolerance, 1e-13 * LargestOf(first)), 0);
}

// Tries the cubic through the ends and the thirds, and halves the part if that strays.
void TrackWriter::Fit(const Part& part, const Blend& blend, double tolerance, int depth) {
  if (totals_.keys > kMostFittedKeys || !is_finite_) return;
  std::array<Vec4, std::size(kProbes)> values{};
  for (size_t i = 0; i < values.size(); ++i) {
    values[i] = blend(std::lerp(part.from_share, part.to_share, kProbes[i]));
    if (!track_.rotation()) continue;
    // q and -q are one rotation, but only the nearer of them makes a smooth curve.
    const bool is_far = Dot(values[i], i == 0 ? last_value_ : values[i - 1]) < 0;
    values[i] = Normalized(values[i]) * (is_far ? -1.0 : 1.0);
  }
  const Vec4& from = values.front();
  const Vec4& to = values.back();
  const Vec4 out = (values[4] - from) * 3 - (values[8] - from) * 1.5 + (to - from) / 3;
  const Vec4 in = (values[8] - to) * 3 - (values[4] - to) * 1.5 + (from - to) / 3;
  double error = 0;
  for (size_t i = 0; i < values.size(); ++i) {
    const Vec4 fitted = BezierAt(from, from + out, to + in, to, kProbes[i]);
    error =
        std::max(error, LargestOf((track_.rotation() ? Normalized(fitted) : fitted) - values[i]));
  }
  const double middle_ms = (part.from_ms + part.to_ms) / 2;
  is_fitted_ = is_fitted_ || error > 1e-4 * tolerance + 1e-14 * LargestOf(from);
  if (!(error > tolerance)) {
    const double third_ms = (part.to_ms - part.from_ms) / 3;
    AddHermite(part, from, to, out / third_ms, in / -third_ms);
  } else if (depth == kMostHalvings || middle_ms == part.from_ms || middle_ms == part.to_ms) {
    Begin(part.from_ms, from);
    Append(part.to_ms, to);
  } else {
    const double middle = (part.from_share + part.to_share) / 2;
    Fit({part.from_ms, middle_ms, part.from_share, middle}, blend, tolerance, depth + 1);
    Fit({middle_ms, part.to_ms, middle, part.to_share}, blend, tolerance, depth + 1);
  }
}

Result<v1::Track> TrackWriter::Finish() && {
  if (totals_.keys > kMostFittedKeys) {
    return InvalidArgument("the file makes more than {} keys", kMostFittedKeys);
  }
  if (!is_finite_) return InvalidArgument("its values overflow");
  if (!track_.keys().empty()) Begin(length_ms_, Vec4(last_value_));
  totals_.fitted_tracks += is_fitted_ ? 1 : 0;
  return std::move(track_);
}

v1::Track TrackOfMarkers(const std::vector<v1::Marker>& markers, double length_ms) {
  v1::Track track;
  for (const double time_ms : {0.0, length_ms}) {
    v1::Key& key = *track.add_keys();
    key.set_time_ms(time_ms);
    key.add_value(0);
  }
  for (v1::Marker marker : markers) {
    if (!CheckMarkerName(0, marker.name()) || marker.time_ms() < 0 ||
        marker.time_ms() > length_ms * (1 + 1e-5)) {
      continue;
    }
    marker.set_time_ms(std::min(marker.time_ms(), length_ms));
    *track.add_markers() = std::move(marker);
  }
  return track;
}

}  // namespace curvecast
