#pragma once

#include <utility>

#include "curvecast/core/tracks/frame_track.h"
#include "curvecast/core/world/assets/timed_asset.h"
#include "curvecast/v1/frame_track.pb.h"

namespace curvecast {

class FrameTrackAsset final : public TimedAsset {
 public:
  FrameTrackAsset(FrameTrack track, Markers markers, bool waits_to_play)
      : TimedAsset(std::move(markers), waits_to_play), track_(std::move(track)) {}

  [[nodiscard]] const FrameTrack& track() const { return track_; }

  [[nodiscard]] const char* kind() const override { return "frame_track"; }
  [[nodiscard]] int dimensions() const override { return 1; }
  [[nodiscard]] ColumnSet columns() const override;
  [[nodiscard]] Reading Read(double time_ms, std::optional<Wrap> wrap) const override;
  [[nodiscard]] internal::Pacing pacing() const override;
  [[nodiscard]] std::optional<Extent> ExtentOn(v1::Axis::Kind axis) const override;
  void Measure(const v1::MeasureRequest& request, v1::MeasureResponse& out) const override;

 private:
  FrameTrack track_;
};

extern const AssetKind kFrameTrackKind;

}  // namespace curvecast
