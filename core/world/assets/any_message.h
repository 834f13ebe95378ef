#pragma once

// What Protobuf's full and lite runtimes offer in different ways.

#include <cstddef>
#include <optional>

#include "curvecast/core/world/message.h"

namespace curvecast {
namespace internal {

// In proto3 only a derived class can reach a message's unknown fields without reflection, which is
// slow. A lite message keeps them as bytes.
struct UnknownAccess : Message {
  static constexpr auto kMetadata = &UnknownAccess::_internal_metadata_;
};

// FirstUnknownField, for a message that has room for some.
[[nodiscard]] std::optional<int> FindUnknownField(const Message& message);

}  // namespace internal

// The number of the first field that the parser set aside in `message` itself: one that this
// version does not know, or knows with another wire type.
[[nodiscard]] inline std::optional<int> FirstUnknownField(const Message& message) {
  if (!(message.*internal::UnknownAccess::kMetadata).have_unknown_fields()) return std::nullopt;
  return internal::FindUnknownField(message);
}

// Appends the fields that were set aside in `from` to those of `to`.
void CopyUnknownFields(const Message& from, Message& to);

// The memory that `message` takes, for the meter. The lite runtime has no meter, and gives 0.
[[nodiscard]] size_t MemoryOf(const Message& message);

}  // namespace curvecast
