#pragma once

#include <string>

#include "curvecast/v1/asset.pb.h"

namespace curvecast {

// Bytes that are equal for equal messages, whatever the order of their maps.
[[nodiscard]] std::string CanonicalBytes(const google::protobuf::MessageLite& message);

// Whether two specs say the same, whatever the order of their labels.
[[nodiscard]] bool SameSpec(const v1::Asset& a, const v1::Asset& b);

}  // namespace curvecast
