#include "curvecast/core/world/queries/rebase.h"

#include "curvecast/core/world/playback/instances.h"
#include "curvecast/core/world/queries/subject.h"

namespace curvecast {

Result<v1::RebaseResponse> Rebase(const History& history, const v1::RebaseRequest& request,
                                  const Limits& limits) {
  if (auto ok = CheckSampleCount(request.instances_size(), limits); !ok) return Forward(ok);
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
      if (instance.has_revision()) return player.Rebase(*scene, found, instance);
      return InvalidArgument("instance of {}: revision: is required",
                             AssetLabel(found.spec->name()));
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
