// The exported calls that make and describe targets.

#include <cmath>

#include "curvecast/client/c/hold.h"
#include "curvecast/core/motion/internal/course.h"

using namespace curvecast;
using namespace curvecast::c;

curvecast_status curvecast_create_target(const char* name, curvecast_target* target) {
  return Guarded([&]() -> Result<> {
    if (target == nullptr) return IsNull("target");
    *target = {};
    if (name == nullptr) return IsNull("name");
    if (auto ok = CheckName(name); !ok) return Forward(ok, "name");
    return Adopt(std::make_unique<c::Hold>(name), target->id);
  });
}

curvecast_status curvecast_describe(curvecast_view view, curvecast_target target,
                                    curvecast_description* description) {
  return WithBound(view, target, [&](const Viewpoint&, const c::Hold& hold) -> Result<> {
    if (description == nullptr) return IsNull("description");
    const CompiledAsset& asset = hold.asset();
    const Extent extent = asset.ExtentOn(asset.natural_axis()).value_or(Extent());
    *description = {asset.kind(),
                    asset.dimensions(),
                    hold.is_timed() && asset.timed()->is_rotation() ? 1 : 0,
                    extent.from,
                    extent.to,
                    hold.is_timed() && asset.timed()->waits_to_play() ? 1 : 0};
    return {};
  });
}

curvecast_status curvecast_get_time_at(curvecast_view view, curvecast_target mover, double distance,
                                       double* time_ms) {
  return WithBound(view, mover, [&](const Viewpoint&, const c::Hold& hold) -> Result<> {
    if (time_ms == nullptr) return IsNull("time_ms");
    if (hold.is_instance()) return IsAnInstance();
    if (hold.kind() != v1::Asset::kMover) return hold.IsNot("a mover");
    if (!std::isfinite(distance))
      return InvalidArgument("distance: must be finite, got {}", distance);
    const internal::Course& course = *hold.asset().timed()->course();
    *time_ms = course.TimeAt(distance - course.shift);
    return {};
  });
}
