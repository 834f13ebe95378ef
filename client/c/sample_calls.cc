// The exported calls that give one sample.

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstring>

#include "curvecast/client/c/hold.h"
#include "curvecast/core/world/assets/spline_asset.h"

using namespace curvecast;
using namespace curvecast::c;

namespace {

// A Reading is made where the caller wants it.
static_assert(sizeof(curvecast_motion) == sizeof(Reading) &&
              offsetof(curvecast_motion, heading) == offsetof(Reading, heading) &&
              offsetof(curvecast_motion, orientation) == offsetof(Reading, orientation) &&
              offsetof(curvecast_motion, done) == offsetof(Reading, done));

template <BuiltInPoint T>
Result<> FindNearest(const SplineAsset<T>& spline, const double* point, const double* window,
                     curvecast_nearest& nearest) {
  const auto found = spline.Nearest(
      *reinterpret_cast<const T*>(point),
      window != nullptr ? std::optional(DistanceWindow{window[0], window[1]}) : std::nullopt);
  if (!found) return Forward(found, "point");
  nearest = {{}, found->u, found->distance, found->gap, found->side_offset, found->travelled};
  *reinterpret_cast<T*>(nearest.position) = found->position;
  return {};
}

[[gnu::noinline]] curvecast_status GetValueAtWithChecks(curvecast_view view,
                                                        curvecast_target target, double at,
                                                        double* value, int32_t dimensions) {
  return WithBound(view, target, [&](const Viewpoint&, const c::Hold& hold) -> Result<> {
    if (value == nullptr) return IsNull("value");
    if (hold.is_instance()) return IsAnInstance();
    if (hold.sampler().one == nullptr) return hold.IsNot("something that has values");
    if (dimensions != hold.dimensions()) return hold.HasNot(dimensions);
    hold.sampler().one(hold.asset(), at, value);
    return {};
  });
}

[[gnu::noinline]] curvecast_status GetValueWithChecks(curvecast_view view, curvecast_target target,
                                                      double* value, int32_t dimensions) {
  return WithBound(view, target, [&](const Viewpoint& shown, c::Hold& hold) -> Result<> {
    if (value == nullptr) return IsNull("value");
    if (!hold.is_timed()) return hold.IsNot("something that changes with time");
    if (dimensions != hold.dimensions()) return hold.HasNot(dimensions);
    const Playback& playback = hold.At(shown.scene.server_ms);
    if (playback.IsPlain()) {
      hold.sampler().one(hold.asset(), playback.head.AssetMs(), value);
      return {};
    }
    const auto reading = playback.Read();
    if (!reading) return Forward(reading);
    std::copy_n(reading->position.at.begin(), dimensions, value);
    return {};
  });
}

}  // namespace

curvecast_status curvecast_get_value(curvecast_view view, curvecast_target target, double* value,
                                     int32_t dimensions) {
  // For a track the work is so little that making a Result would show.
  const auto* shown = Find<Viewpoint>(view.id);
  auto* bound = Find<c::Hold>(target.id);
  if (shown == nullptr || bound == nullptr || value == nullptr || !bound->IsBoundTo(*shown) ||
      dimensions != bound->dimensions() || !bound->IsPlainTrackAt(shown->scene.server_ms))
      [[unlikely]]
    return GetValueWithChecks(view, target, value, dimensions);
  bound->SampleTrack(shown->scene.server_ms, value);
  return CURVECAST_OK;
}

curvecast_status curvecast_get_frame(curvecast_view view, curvecast_target target,
                                     curvecast_frame* frame) {
  return WithBound(view, target, [&](const Viewpoint& shown, c::Hold& hold) -> Result<> {
    if (frame == nullptr) return IsNull("frame");
    if (hold.kind() != v1::Asset::kFrameTrack) return hold.IsNot("a frame_track");
    return hold.At(shown.scene.server_ms).Read().map([&](const Reading& reading) {
      *frame = {static_cast<int32_t>(reading.position[0]), reading.done ? 1 : 0};
    });
  });
}

curvecast_status curvecast_get_motion(curvecast_view view, curvecast_target target,
                                      curvecast_motion* motion) {
  return WithBound(view, target, [&](const Viewpoint& shown, c::Hold& hold) -> Result<> {
    if (motion == nullptr) return IsNull("motion");
    if (hold.kind() != v1::Asset::kMover) return hold.IsNot("a mover");
    const Playback& playback = hold.At(shown.scene.server_ms);
    const Reading* made = nullptr;
    if (playback.IsPlain()) {
      made = new (motion) Reading(playback.asset->Read(playback.head.AssetMs()));
    } else {
      const auto reading = playback.Read();
      if (!reading) return Forward(reading);
      made = new (motion) Reading(*reading);
    }
    const int32_t last[] = {made->done ? 1 : 0, hold.dimensions()};
    std::memcpy(&motion->done, last, sizeof(last));
    return {};
  });
}

curvecast_status curvecast_get_value_at(curvecast_view view, curvecast_target target, double at,
                                        double* value, int32_t dimensions) {
  // The work is so little that making a Result would show.
  const auto* shown = Find<Viewpoint>(view.id);
  const auto* bound = Find<c::Hold>(target.id);
  if (shown == nullptr || bound == nullptr || value == nullptr || !bound->IsBoundTo(*shown) ||
      bound->is_instance() || bound->sampler().one == nullptr || dimensions != bound->dimensions())
    return GetValueAtWithChecks(view, target, at, value, dimensions);
  bound->sampler().one(bound->asset(), at, value);
  return CURVECAST_OK;
}

curvecast_status curvecast_find_nearest(curvecast_view view, curvecast_target spline,
                                        const double* point, int32_t dimensions,
                                        const double* window, curvecast_nearest* nearest) {
  return WithBound(view, spline, [&](const Viewpoint&, const c::Hold& hold) -> Result<> {
    if (point == nullptr) return IsNull("point");
    if (nearest == nullptr) return IsNull("nearest");
    if (hold.asset().as_path() == nullptr) return hold.IsNot("a spline");
    if (dimensions != hold.dimensions()) return hold.HasNot(dimensions);
    if (window != nullptr &&
        !(std::isfinite(window[0]) && std::isfinite(window[1]) && window[1] >= 0)) {
      return InvalidArgument("window: must be finite, with a reach of 0 or more, got {} around {}",
                             window[1], window[0]);
    }
    return WithDimensions(dimensions, [&]<typename T>(T) {
      return FindNearest(static_cast<const SplineAsset<T>&>(hold.asset()), point, window, *nearest);
    });
  });
}
