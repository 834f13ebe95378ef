#include "curvecast/core/world/edit/reshape.h"

#include "curvecast/core/world/assets/any_message.h"
#include "curvecast/core/world/edit/operations.h"
#include "curvecast/core/world/queries/dependents.h"

namespace curvecast {

Result<v1::ReshapeResponse> Reshape(const History& history, const v1::ReshapeRequest& request,
                                    const Limits& limits, std::span<const std::string> readable) {
  const auto snapshot = history.Choose(request.moment());
  if (!snapshot) return Forward(snapshot);
  const auto subject = Subject::Find(**snapshot, request.target());
  if (!subject) return Forward(subject);
  if (request.operation_case() == v1::ReshapeRequest::OPERATION_NOT_SET)
    return InvalidArgument("operation: is required");
  const v1::Asset& original = subject->spec();
  const bool is_for_keys =
      request.has_add_key() || request.has_delete_keys() || request.has_move_keys();
  if (is_for_keys ? !original.has_track() : !original.has_spline()) {
    return subject->Refuse("this operation is for a {}, and this is a {}",
                           is_for_keys ? "track" : "spline", subject->asset().kind());
  }

  const Entry* const stored = subject->target().entry;
  const auto riders = stored != nullptr && !is_for_keys ? RidersOf(**snapshot, *stored, readable)
                                                        : std::vector<const Entry*>();
  const size_t items = KindOf(original).size(original).items;
  ItemBudget budget(limits);
  if (auto ok = budget.Spend(items); !ok) return Forward(ok);
  for (const Entry* rider : riders) {
    const v1::Asset& spec = rider->spec();
    if (auto ok = budget.Spend(KindOf(spec).size(spec).items); !ok) return Forward(ok);
  }
  // The copies, and a spline's paths before and after.
  internal::Hold(2 * MemoryOf(original) + items * (is_for_keys ? 400 : 2500));

  v1::ReshapeResponse response;
  *response.mutable_asset() = original;
  const Result<> done = is_for_keys
                            ? ReshapeTrack(subject->asset().dimensions(), request, response)
                            : ReshapeSpline(**snapshot, *subject, riders, request, response);
  if (!done) return Forward(done, AssetLabel(original.name()));
  *response.mutable_stamp() = history.StampFor(**snapshot, request.moment());
  return response;
}

}  // namespace curvecast
