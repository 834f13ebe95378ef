// The exported calls that read a spline's channels.

#include <cmath>

#include "curvecast/client/c/hold.h"
#include "curvecast/core/world/playback/journey.h"

using namespace curvecast;
using namespace curvecast::c;

namespace {

// Nothing if `path` has no such channel.
std::optional<double> ChannelOf(const PathAsset& path, std::string_view name, double u) {
  const std::span<const ChannelInfo> channels = path.channels();
  for (size_t i = 0; i < channels.size(); ++i) {
    if (channels[i].name == name) return path.ChannelAt(i, u).value_or(0);
  }
  return std::nullopt;
}

Result<> PutChannel(std::optional<double> found, const c::Hold& hold, const char* name,
                    double& value) {
  if (!found) {
    return Fail(ErrorCode::kNotFound, "channel: {} has no channel {}",
                AssetLabel(hold.spec().name()), Quoted(name));
  }
  value = *found;
  return {};
}

}  // namespace

curvecast_status curvecast_get_channel(curvecast_view view, curvecast_target mover,
                                       const char* channel, double* value) {
  return WithBound(view, mover, [&](const Viewpoint& shown, c::Hold& hold) -> Result<> {
    if (channel == nullptr) return IsNull("channel");
    if (value == nullptr) return IsNull("value");
    if (hold.kind() != v1::Asset::kMover) return hold.IsNot("a mover");
    const Playback& playback = hold.At(shown.scene.server_ms);
    const auto reading = playback.Read();
    if (!reading) return Forward(reading);
    const TimedAsset& played =
        playback.journey ? *playback.journey->CueAt(playback.ClockMs()).asset : *playback.asset;
    std::optional<double> found = ChannelOf(*played.path(), channel, reading->u);
    if (!found && ChannelOf(*playback.asset->path(), channel, 0)) found = 0;
    return PutChannel(found, hold, channel, *value);
  });
}

curvecast_status curvecast_get_channel_at(curvecast_view view, curvecast_target spline,
                                          const char* channel, int32_t axis, double at,
                                          double* value) {
  return WithBound(view, spline, [&](const Viewpoint&, const c::Hold& hold) -> Result<> {
    if (channel == nullptr) return IsNull("channel");
    if (value == nullptr) return IsNull("value");
    if (axis != CURVECAST_AT_DISTANCE && axis != CURVECAST_AT_U)
      return InvalidArgument("axis: must be CURVECAST_AT_DISTANCE or CURVECAST_AT_U, got {}", axis);
    if (!std::isfinite(at)) return InvalidArgument("at: must be finite, got {}", at);
    const PathAsset* path = hold.asset().as_path();
    if (path == nullptr) return hold.IsNot("a spline");
    const double u = axis == CURVECAST_AT_U ? at : path->way().ruler().UAt(at);
    return PutChannel(ChannelOf(*path, channel, u), hold, channel, *value);
  });
}
