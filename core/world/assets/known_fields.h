#pragma once

#include <google/protobuf/message.h>

#include "curvecast/core/result.h"

namespace curvecast {

// Fails, giving its path, if `message` holds a field or an enum value that this version does not
// know. Such a message was written by a newer version, and would mean something else here.
[[nodiscard]] Result<> CheckAllKnown(const google::protobuf::Message& message);

// The same for the fields of a request, outside its assets. Ignoring a newer client's condition or
// option would do something that it did not ask for.
[[nodiscard]] Result<> CheckFieldsKnown(const google::protobuf::Message& request);

}  // namespace curvecast
