#pragma once

// What Protobuf's full and lite runtimes offer in different ways.

#include <cstddef>
#include <optional>

#include "curvecast/core/world/message.h"

namespace curvecast {

// The number of the first field that the parser set aside in `message` itself: one that this
// version does not know, or knows with another wire type.
[[nodiscard]] std::optional<int> FirstUnknownField(const Message& message);

// Appends the fields that were set aside in `from` to those of `to`.
void CopyUnknownFields(const Message& from, Message& to);

// The memory that `message` takes, for the meter. The lite runtime has no meter, and gives 0.
[[nodiscard]] size_t MemoryOf(const Message& message);

}  // namespace curvecast
