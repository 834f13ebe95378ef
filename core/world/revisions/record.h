#pragma once

#include <google/protobuf/message_lite.h>

#include <string>
#include <string_view>

#include "curvecast/core/result.h"

namespace curvecast {

[[nodiscard]] uint32_t Crc32(std::string_view bytes);

// A message as a store or a pack keeps it: its bytes, then their little-endian CRC-32. Databases do
// not notice a flipped bit inside a value, and a damaged number would be a wrong answer.
[[nodiscard]] std::string ToRecord(const google::protobuf::MessageLite& message);

// Fails with kDataLoss if `record` is damaged.
[[nodiscard]] Result<> FromRecord(std::string_view record, google::protobuf::MessageLite& message);

}  // namespace curvecast
