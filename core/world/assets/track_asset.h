#pragma once

#include <utility>
#include <vector>

#include "curvecast/core/tracks/track.h"
#include "curvecast/core/world/assets/timed_asset.h"
#include "curvecast/v1/track.pb.h"

namespace curvecast {

template <BuiltInPoint T>
class TrackAsset final : public TimedAsset {
 public:
  TrackAsset(Track<T> track, Markers markers, bool waits_to_play)
      : TimedAsset(std::move(markers), waits_to_play), track_(std::move(track)) {}

  [[nodiscard]] const Track<T>& track() const { return track_; }

  [[nodiscard]] const char* kind() const override { return "track"; }
  [[nodiscard]] int dimensions() const override { return kDimensions<T>; }
  [[nodiscard]] ColumnSet columns() const override;
  [[nodiscard]] Reading Read(double time_ms, std::optional<Wrap> wrap) const override;
  [[nodiscard]] internal::Pacing pacing() const override;
  [[nodiscard]] bool is_rotation() const override { return track_.rotation(); }
  [[nodiscard]] std::optional<Extent> ExtentOn(v1::Axis::Kind axis) const override;
  void Sample(const Sampling& sampling, std::span<const double> at,
              v1::Samples& out) const override;
  void Measure(const v1::MeasureRequest& request, v1::MeasureResponse& out) const override;

 private:
  Track<T> track_;
};

// Fails if a key's fields do not suit T or each other. Track::Create checks the numbers.
template <BuiltInPoint T>
[[nodiscard]] Result<std::vector<Key<T>>> ToKeys(const v1::Track& spec);

extern const AssetKind kTrackKind;

}  // namespace curvecast
