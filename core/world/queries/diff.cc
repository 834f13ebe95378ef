#include "curvecast/core/world/queries/diff.h"

#include "curvecast/core/world/assets/name.h"
#include "curvecast/core/world/revisions/differences.h"

namespace curvecast {

Result<v1::DiffResponse> Diff(const History& history, const v1::DiffRequest& request) {
  if (auto ok = CheckPrefix(request.prefix()); !ok) return Forward(ok);
  const auto from = history.AtRevision(request.from_revision());
  if (!from) return Forward(from);
  const auto to =
      history.AtRevision(request.has_to_revision() ? request.to_revision() : history.revision());
  if (!to) return Forward(to);
  v1::DiffResponse response;
  *response.mutable_stamp() = history.StampFor(**to, {});
  *response.mutable_changes() = Differences(**from, **to, request.prefix());
  return response;
}

}  // namespace curvecast
