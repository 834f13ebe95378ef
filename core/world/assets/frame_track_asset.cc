#include "curvecast/core/world/assets/frame_track_asset.h"

#include <vector>

#include "curvecast/core/world/assets/conversions.h"
#include "curvecast/core/world/assets/sequence_builder.h"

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

Reading FrameTrackAsset::Read(double time_ms, std::optional<Wrap> wrap) const {
  const Wrap used = wrap.value_or(track_.wrap());
  return {.position = Widen<double>(track_.At(time_ms, used)), .done = track_.Done(time_ms, used)};
}

internal::Pacing FrameTrackAsset::pacing() const {
  const bool returns = track_.wrap() == Wrap::kPingPong;
  return {0, returns ? track_.round_trip_ms() / 2 : track_.duration_ms(),
          track_.wrap() == Wrap::kClamp ? 1 : HUGE_VAL};
}

void FrameTrackAsset::Measure(const v1::MeasureRequest& /*request*/,
                              v1::MeasureResponse& out) const {
  out.set_start_ms(0);
  out.set_duration_ms(track_.duration_ms());
  out.set_frame_count(track_.size());
  const auto [min, max] = track_.Bounds();
  SetBounds<double>(min, max, out);
}

namespace {

Result<AssetPtr> CompileFrameTrack(const v1::FrameTrack& spec) {
  if (auto ok = CheckBinding(spec.drives()); !ok) return Forward(ok);
  auto track = ToFrameTrack(spec);
  if (!track) return Forward(track);
  auto markers = ReadMarkers(spec.markers(), [&](std::span<const double> times_ms) {
    return EventSchedule::ForFrames(times_ms, *track);
  });
  if (!markers) return Forward(markers);
  return std::make_shared<FrameTrackAsset>(std::move(*track), std::move(*markers),
                                           spec.wait_to_play());
}

}  // namespace

constinit const AssetKind kFrameTrackKind{
    .field = v1::Asset::kFrameTrack,
    .name = "frame_track",
    .compile = [](const v1::Asset& spec,
                  const PartFinder&) { return CompileFrameTrack(spec.frame_track()); },
    .size =
        [](const v1::Asset& spec) {
          const int frames = spec.frame_track().frames_size();
          return AssetSize{.keys = std::max(frames, spec.frame_track().markers_size()),
                           .items = frames};
        },
    .clock = [](const v1::Asset& spec) -> const std::string& {
      return spec.frame_track().clock();
    }};

}  // namespace curvecast
