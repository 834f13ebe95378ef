#pragma once

#include "curvecast/core/world/revisions/snapshot.h"

namespace curvecast {

// The assets under `prefix` whose specs differ, in order of name, from the first after `after`.
[[nodiscard]] google::protobuf::RepeatedPtrField<v1::Change> Differences(
    const Snapshot& from, const Snapshot& to, std::string_view prefix, std::string_view after = {});

}  // namespace curvecast
