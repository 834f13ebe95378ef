#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string_view>
#include <vector>

#include "curvecast/core/result.h"

namespace curvecast {

// An object keeps the file's order of keys, repeated ones included.
using JsonDocument = nlohmann::ordered_json;

// Parses UTF-8 `text`, allowing comments and trailing commas. Every number is finite. An error says
// "line N". Nesting is limited to 256 levels, so the result is safe to walk by recursion.
[[nodiscard]] Result<JsonDocument> ParseJson(std::string_view text);

// The object whose keys and values take turns in `items`. A key that is not a string is empty.
[[nodiscard]] JsonDocument ObjectOfPairs(std::vector<JsonDocument> items);

// The value of `key`, or null if `object` lacks it or is not an object.
[[nodiscard]] const JsonDocument& MemberOf(const JsonDocument& object, std::string_view key);

}  // namespace curvecast
