#pragma once

#include "curvecast/core/result.h"
#include "curvecast/core/world/message.h"
#include "curvecast/v1/commit.pb.h"
#include "curvecast/v1/instance.pb.h"

namespace curvecast {

// Fails, giving its path, if the message holds a field or an enum value that this version does not
// know. Such a message was written by a newer version, and would mean something else here.
[[nodiscard]] Result<> CheckAllKnown(const v1::Asset& spec);
[[nodiscard]] Result<> CheckAllKnown(const v1::AssetState& state);

// The same for the fields of any of the API's requests, outside its assets. Ignoring a newer
// client's condition or option would do something that it did not ask for.
[[nodiscard]] Result<> CheckFieldsKnown(const Message& request);
[[nodiscard]] Result<> CheckFieldsKnown(const v1::Instance& instance);

}  // namespace curvecast
