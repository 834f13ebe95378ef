#include "curvecast/core/world/revisions/differences.h"

#include "curvecast/core/internal/meter.h"
#include "curvecast/core/world/assets/canonical_bytes.h"
#include "curvecast/core/world/revisions/commit.h"

namespace curvecast {

google::protobuf::RepeatedPtrField<v1::Change> Differences(const Snapshot& from, const Snapshot& to,
                                                           std::string_view prefix,
                                                           std::string_view after) {
  google::protobuf::RepeatedPtrField<v1::Change> changes;
  from.ForEachStored(
      prefix,
      [&](const EntryPtr& old) {
        internal::Spend(5);
        if (IsReachedFrom(prefix, *old) && !to.Find(old->key()))
          changes.Add(MakeChange(old->key(), v1::Change::DELETED));
        return true;
      },
      after);
  to.ForEachStored(
      prefix,
      [&](const EntryPtr& entry) {
        internal::Spend(5);
        const EntryPtr& old = from.Find(entry->key());
        if (old != entry && IsReachedFrom(prefix, *entry) &&
            !(old && SameSpec(old->spec(), entry->spec()))) {
          changes.Add(MakeChange(entry->key(), old ? v1::Change::CHANGED : v1::Change::ADDED));
        }
        return true;
      },
      after);
  SortByName(changes);
  return changes;
}

}  // namespace curvecast
