#include "curvecast/core/world/queries/rebase.h"

#include "curvecast/core/world/playback/instances.h"
#include "curvecast/core/world/playback/restating.h"
#include "curvecast/core/world/queries/subject.h"

namespace curvecast {

Result<v1::RebaseResponse> Rebase(const History& history, const v1::RebaseRequest& request,
                                  const Limits& limits) {
  if (auto ok = CheckSampleCount(request.instances_size(), limits); !ok) return Forward(ok);
  if (!(request.keep_ms() >= 0))
    return InvalidArgument("keep_ms: must be 0 or more, got {}", request.keep_ms());
  const auto scene = history.SceneAt(request.moment());
  if (!scene) return Forward(scene);
  if (auto ok = scene->CheckClock(); !ok) return Forward(ok);

  v1::RebaseResponse response;
  *response.mutable_stamp() = history.StampFor(*scene->content, request.moment());
  ItemBudget budget(limits);
  InstancePlayer player(history);
  for (const v1::Instance& instance : request.instances()) {
    const auto target = Target::Find(*scene->content, instance.target());
    const auto rebased = target.and_then([&](const Target& found) -> Result<v1::Instance> {
      if (!instance.has_revision()) {
        return InvalidArgument("instance of {}: revision: is required",
                               AssetLabel(found.spec->name()));
      }
      auto carried = player.Rebase(*scene, found, instance);
      if (!carried || !request.has_keep_ms()) return carried;
      return Playback::Of(*scene, found, *carried).and_then([&](const Playback& playback) {
        return Folded(*carried, {*scene->content, found}, playback.ClockMs() - request.keep_ms());
      });
    });
    if (auto ok = budget.Spend(player.TakeWork() + (target ? CompiledItems(*target) : 0)); !ok)
      return Forward(ok);
    v1::RebaseResult& result = *response.add_results();
    if (rebased) *result.mutable_instance() = *rebased;
    if (!rebased) *result.mutable_problem() = ToProblem(rebased.error());
  }
  return response;
}

}  // namespace curvecast
