#pragma once

#include "curvecast/core/world/history.h"
#include "curvecast/v1/revisions.pb.h"

namespace curvecast {

// The assets under `prefix` whose specs differ, in order of name.
[[nodiscard]] google::protobuf::RepeatedPtrField<v1::Change> Differences(const Snapshot& from,
                                                                         const Snapshot& to,
                                                                         std::string_view prefix);

// The call of the same name in service.proto.
[[nodiscard]] Result<v1::DiffResponse> Diff(const History& history, const v1::DiffRequest& request);

}  // namespace curvecast
