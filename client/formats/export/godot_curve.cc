#include "curvecast/client/formats/export/godot_curve.h"

#include <algorithm>

#include "curvecast/core/world/assets/spline_asset.h"

namespace curvecast {
namespace {

// The curve's pieces, and the tilt at each of their ends.
struct TiltedCurve {
  std::vector<CubicBezier<Vec3>> pieces;
  std::vector<double> tilts;
};

// Godot carries a frame along the curve with the least twist, and then turns it by the tilt, which
// changes evenly with the Bézier parameter.
class TiltFitter {
 public:
  TiltFitter(const Path<Vec3>& path, const Path<Vec3>& untilted, const CubicChain& chain)
      : path_(path), untilted_(untilted), chain_(chain) {}

  TiltedCurve Fit() && {
    curve_.tilts = {TiltAt(0, 0, path_.Roll(0))};
    for (size_t link = 0; link < chain_.links.size(); ++link)
      Add(link, chain_.links[link].curve, 0, 1);
    return std::move(curve_);
  }

 private:
  // Of the angles that are whole turns apart, the nearest to `near`.
  [[nodiscard]] double TiltAt(size_t link, double t, double near) const {
    if (t == 1 && chain_.closed && link + 1 == chain_.links.size()) return TiltAt(0, 0, near);
    const double u = static_cast<double>(link) + t;
    const Vec3 up = path_.Up(chain_.links[link].UAt(t));
    const double tilt = Atan2(-Dot(up, untilted_.Left(u)), Dot(up, untilted_.Up(u)));
    return tilt + 2 * kPi * std::round((near - tilt) / (2 * kPi));
  }

  // `piece` is the part of a link between two of its parameters.
  void Add(size_t link, const CubicBezier<Vec3>& piece, double from, double to) {
    // A frame that jumps, as at a corner, does so within this share of a link.
    constexpr double kShortest = 1.0 / 1024;
    constexpr int kSteps = 16;
    std::array<double, kSteps + 1> tilts = {curve_.tilts.back()};
    for (int i = 1; i <= kSteps; ++i)
      tilts[i] = TiltAt(link, std::lerp(from, to, 1.0 * i / kSteps), tilts[i - 1]);
    double error = 0;
    for (int i = 1; i < kSteps; ++i) {
      const double even = std::lerp(tilts[0], tilts[kSteps], 1.0 * i / kSteps);
      error = std::max(error, std::abs(tilts[i] - even));
    }
    // The frame at the end is that of the next piece, which a corner may have turned.
    const double last = TiltAt(link, std::lerp(from, to, 1 - kShortest), tilts[kSteps - 1]);
    error = std::max(error, std::abs(last - std::lerp(tilts[0], tilts[kSteps], 1 - kShortest)));
    if (error > 0.9 * kExportedTiltTolerance && to - from > kShortest) {
      const auto [first, second] = piece.Split(0.5);
      Add(link, first, from, (from + to) / 2);
      return Add(link, second, (from + to) / 2, to);
    }
    curve_.pieces.push_back(piece);
    curve_.tilts.push_back(tilts[kSteps]);
  }

  const Path<Vec3>& path_;
  const Path<Vec3>& untilted_;
  const CubicChain& chain_;
  TiltedCurve curve_;
};

Result<TiltedCurve> TiltedCurveOf(const PathAsset& path, const CubicChain& chain) {
  TiltedCurve flat;
  SplineSpec<Vec3> spec{.kind = SplineKind::kCubic, .closed = chain.closed};
  for (const CubicChain::Link& link : chain.links) {
    flat.pieces.push_back(link.curve);
    spec.points.insert(spec.points.end(), {link.curve.p0, link.curve.p1, link.curve.p2});
  }
  if (chain.dimensions == 2) return flat;
  if (!chain.closed) spec.points.push_back(chain.links.back().curve.p3);
  const auto untilted = Path<Vec3>::Create(spec, {.framing = Framing::kMinimalTwist});
  if (!untilted) return Forward(untilted);
  return TiltFitter(*static_cast<const SplineAsset<Vec3>&>(path).path(), *untilted, chain).Fit();
}

}  // namespace

Result<std::string> WriteGodotCurve(const PathAsset& path, const CubicChain& chain) {
  const Result<TiltedCurve> curve = TiltedCurveOf(path, chain);
  if (!curve) return Forward(curve);
  const auto& pieces = curve->pieces;
  // Each point is its two handles, as offsets, and then its position.
  std::vector<double> numbers;
  for (size_t i = 0; i <= pieces.size(); ++i) {
    const bool is_last = i == pieces.size();
    const CubicBezier<Vec3>& before = i > 0 ? pieces[i - 1] : pieces.back();
    const CubicBezier<Vec3>& after = is_last ? pieces[0] : pieces[i];
    for (const Vec3& vector : {i > 0 || chain.closed ? before.p2 - before.p3 : Vec3{},
                               !is_last || chain.closed ? after.p1 - after.p0 : Vec3{},
                               is_last ? before.p3 : after.p0}) {
      for (int axis = 0; axis < chain.dimensions; ++axis) numbers.push_back(vector[axis] + 0.0);
    }
  }
  std::string data = fmt::format("\"points\": PackedVector{}Array({})", chain.dimensions,
                                 fmt::join(numbers, ", "));
  if (chain.dimensions == 3) {
    std::vector<double> tilts = curve->tilts;
    for (double& tilt : tilts) tilt = std::round(tilt * 1e7) / 1e7 + 0.0;
    data += fmt::format(",\n\"tilts\": PackedFloat32Array({})", fmt::join(tilts, ", "));
  }
  return fmt::format(
      "[gd_resource type=\"Curve{}D\" format=3]\n\n[resource]\n_data = {{\n{}\n}}\npoint_count = "
      "{}\n",
      chain.dimensions, data, pieces.size() + 1);
}

}  // namespace curvecast
