#include "curvecast/core/world/assets/frame_track_asset.h"

#include <vector>

#include "curvecast/core/world/assets/conversions.h"

namespace curvecast {
namespace {

using v1::Samples;

Result<FrameTrack> ToFrameTrack(const v1::FrameTrack& spec) {
  if (spec.has_strip() == !spec.frames().empty()) {
    return InvalidArgument("frame_track: must have either strip or frames, got {}",
                           spec.has_strip() ? "both" : "neither");
  }
  const Wrap wrap = ToWrap(spec.wrap());
  if (spec.has_strip()) {
    const v1::Strip& strip = spec.strip();
    return FrameTrack::Strip(strip.first(), strip.count(), strip.frame_ms(), wrap);
  }
  std::vector<Frame> frames;
  frames.reserve(spec.frames_size());
  for (const v1::Frame& frame : spec.frames())
    frames.push_back({frame.index(), frame.duration_ms()});
  return FrameTrack::Create(frames, wrap);
}

}  // namespace

ColumnSet FrameTrackAsset::columns() const {
  return {Samples::VALUE, Samples::TIME_MS, Samples::DONE};
}

std::optional<Extent> FrameTrackAsset::ExtentOn(v1::Axis::Kind axis) const {
  if (axis != v1::Axis::TIME_MS) return std::nullopt;
  return Extent{0, track_.duration_ms()};
}

void FrameTrackAsset::Sample(const Sampling& sampling, std::span<const double> at,
                             Samples& out) const {
  const Wrap wrap = sampling.wrap.value_or(track_.wrap());
  if (sampling.columns.Has(Samples::VALUE)) {
    Fill(*out.mutable_value(), at,
         [&](double time_ms) -> double { return track_.At(time_ms, wrap); });
  }
  if (sampling.columns.Has(Samples::TIME_MS)) out.mutable_time_ms()->Assign(at.begin(), at.end());
  if (sampling.columns.Has(Samples::DONE)) {
    for (const double time_ms : at) out.add_done(track_.Done(time_ms, wrap));
  }
}

void FrameTrackAsset::Measure(const v1::MeasureRequest& /*request*/,
                              v1::MeasureResponse& out) const {
  out.set_start_ms(0);
  out.set_duration_ms(track_.duration_ms());
  out.set_frame_count(track_.size());
  const auto [min, max] = track_.Bounds();
  SetBounds<double>(min, max, out);
}

Result<AssetPtr> CompileFrameTrack(const v1::FrameTrack& spec) {
  auto track = ToFrameTrack(spec);
  if (!track) return Forward(track);
  return std::make_shared<FrameTrackAsset>(std::move(*track));
}

}  // namespace curvecast
