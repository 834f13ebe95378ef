#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "curvecast/client/formats/import/documents/json_document.h"

namespace curvecast {

// The number that `value` is, or spells as a string.
[[nodiscard]] std::optional<double> NumberIn(const JsonDocument& value);

// `value` for a message.
[[nodiscard]] std::string Shown(const JsonDocument& value);

// The member `key` of `object` if it is a string, and otherwise empty.
[[nodiscard]] std::string_view TextOf(const JsonDocument& object, std::string_view key);

// The member `key` as a number, or 0 if it is missing. An error starts with `key`.
[[nodiscard]] Result<double> NumberOrZero(const JsonDocument& object, std::string_view key);

// The member `key`, which must be a whole number from 0 to a billion. An error starts with `key`.
[[nodiscard]] Result<int> IndexOf(const JsonDocument& object, std::string_view key);

}  // namespace curvecast
