#include "curvecast/client/c/viewpoint.h"

#include <atomic>

#include "curvecast/client/c/boundary.h"
#include "curvecast/client/c/replica.h"
#include "curvecast/core/world/assets/clock_asset.h"
#include "curvecast/core/world/assets/name.h"

namespace curvecast::c {
namespace {

std::atomic<uint64_t> last_epoch = 0;

Result<> Aim(Viewpoint& view, curvecast_replica replica, double server_ms, std::string_view clock,
             curvecast_view pinned) {
  const auto* source = Find<ReplicaHandle>(replica.id);
  if (source == nullptr) return BadHandle("replica", replica.id);
  if (auto ok = CheckServerTime(server_ms); !ok) return Forward(ok, "server_ms");
  const auto pin = pinned.id != 0 ? FindShown(pinned.id, "pinned") : nullptr;
  if (!pin) return Forward(pin);
  History& history = view.history;
  if (auto ok = source->replica->ReadHistory(server_ms, history); !ok) return ok;
  auto live = history.InEffectAt(server_ms);
  if (!live) return Forward(live);

  history.defaults.set_server_ms(server_ms);
  history.pinned = *pin != nullptr ? (*pin)->scene.content : nullptr;
  history.pinned ? history.defaults.set_revision(history.pinned->revision())
                 : history.defaults.clear_revision();
  history.defaults.set_live_clocks(history.pinned != nullptr);
  Scene& scene = view.scene;
  scene.server_ms = server_ms;
  const SnapshotPtr content =
      history.pinned ? history.pinned : history.Overlaid(*live, history.defaults);
  if (view.epoch != 0 && scene.content == content && scene.clocks == *live && scene.clock == clock)
    return {};

  view.epoch = ++last_epoch;
  scene.content = content;
  scene.clocks = *live;
  scene.clock = clock;
  view.timeless = scene;
  view.timeless.server_ms = -HUGE_VAL;
  history.defaults.mutable_clock()->assign(clock);
  return scene.CheckClock();
}

}  // namespace

Result<> Viewpoint::Check() const {
  if (epoch != 0) return {};
  return Fail(ErrorCode::kFailedPrecondition,
              "view: shows nothing, since curvecast_set_view has failed or was not called");
}

Result<const Viewpoint*> FindShown(uint32_t id, const char* argument) {
  const auto* view = Find<Viewpoint>(id);
  if (view == nullptr) return BadHandle(argument, id);
  if (auto shown = view->Check(); !shown) return Forward(shown);
  return view;
}

}  // namespace curvecast::c

using namespace curvecast;
using namespace curvecast::c;

curvecast_status curvecast_create_view(curvecast_view* view) {
  return Guarded([&]() -> Result<> {
    if (view == nullptr) return IsNull("view");
    *view = {};
    return Adopt(std::make_unique<Viewpoint>(), view->id);
  });
}

curvecast_status curvecast_set_view(curvecast_view view, curvecast_replica replica,
                                    double server_ms, const char* clock, curvecast_view pinned) {
  auto* found = Find<Viewpoint>(view.id);
  const curvecast_status status = Guarded([&]() -> Result<> {
    if (found == nullptr) return BadHandle("view", view.id);
    return Aim(*found, replica, server_ms, clock != nullptr ? clock : "", pinned);
  });
  if (status != CURVECAST_OK && found != nullptr) found->epoch = 0;
  return status;
}

curvecast_status curvecast_get_stamp(curvecast_view view, curvecast_stamp* stamp) {
  return Guarded([&]() -> Result<> {
    const auto found = FindShown(view.id);
    if (!found) return Forward(found);
    if (stamp == nullptr) return IsNull("stamp");
    const Scene& scene = (*found)->scene;
    const auto clock = scene.FindClock(scene.clock.empty() ? kMainClock : scene.clock);
    if (!clock) return Forward(clock);
    *stamp = {scene.content->revision(), scene.server_ms,
              ReadClock((*clock)->state().clock(), scene.server_ms),
              scene.server_ms <= (*found)->history.settled_ms ? 1 : 0};
    return {};
  });
}
