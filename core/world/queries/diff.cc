#include "curvecast/core/world/queries/diff.h"

#include "curvecast/core/world/commit.h"
#include "curvecast/core/world/name.h"

namespace curvecast {

google::protobuf::RepeatedPtrField<v1::Change> Differences(const Snapshot& from, const Snapshot& to,
                                                           std::string_view prefix) {
  google::protobuf::RepeatedPtrField<v1::Change> changes;
  from.ForEach(prefix, [&](const EntryPtr& old) {
    if (!to.Find(old->key())) changes.Add(MakeChange(old->key(), v1::Change::DELETED));
    return true;
  });
  to.ForEach(prefix, [&](const EntryPtr& entry) {
    const EntryPtr& old = from.Find(entry->key());
    if (old != entry && !(old && SameSpec(old->spec(), entry->spec()))) {
      changes.Add(MakeChange(entry->key(), old ? v1::Change::CHANGED : v1::Change::ADDED));
    }
    return true;
  });
  SortByName(changes);
  return changes;
}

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
