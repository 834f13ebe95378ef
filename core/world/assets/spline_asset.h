#pragma once

#include <utility>

#include "curvecast/core/curves/spline.h"
#include "curvecast/core/world/assets/compiled_asset.h"
#include "curvecast/v1/spline.pb.h"

namespace curvecast {

template <BuiltInPoint T>
class SplineAsset final : public CompiledAsset {
 public:
  SplineAsset(Spline<T> spline, int point_count)
      : spline_(std::move(spline)), point_count_(point_count) {}

  [[nodiscard]] const Spline<T>& spline() const { return spline_; }

  [[nodiscard]] const char* kind() const override { return "spline"; }
  [[nodiscard]] int dimensions() const override { return kDimensions<T>; }
  [[nodiscard]] ColumnSet columns() const override;
  [[nodiscard]] v1::Axis::Kind natural_axis() const override { return v1::Axis::DISTANCE; }
  [[nodiscard]] std::optional<Extent> ExtentOn(v1::Axis::Kind axis) const override;
  void Sample(const Sampling& sampling, std::span<const double> at,
              v1::Samples& out) const override;
  void SampleEvenly(const Sampling& sampling, const EvenPiece& piece,
                    v1::Samples& out) const override;
  void Measure(const v1::MeasureRequest& request, v1::MeasureResponse& out) const override;

 private:
  // The `u` or the distance, whichever `axis` counts, after clamping or wrapping.
  [[nodiscard]] double Locate(v1::Axis::Kind axis, double coordinate) const;
  // The distance from the start, counting whole laps of a closed spline.
  [[nodiscard]] double Travelled(v1::Axis::Kind axis, double coordinate) const;

  Spline<T> spline_;
  int point_count_;
};

[[nodiscard]] Result<AssetPtr> CompileSpline(const v1::Spline& spec);

}  // namespace curvecast
