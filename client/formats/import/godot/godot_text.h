#pragma once

#include <nlohmann/json.hpp>
#include <string>
#include <string_view>
#include <vector>

#include "curvecast/client/formats/import/documents/json_document.h"

namespace curvecast {

// A heading such as [node name="a"], and the properties below it. Values are as in JSON, except
// that a number may not be finite, and that `Type(a, b)` is read by GodotTypeOf and
// GodotArgumentsOf.
struct GodotSection {
  std::string tag;
  JsonDocument attributes = JsonDocument::object();
  JsonDocument properties = JsonDocument::object();
  int line = 0;
};

// Parses the decoded text of a scene or a resource. An error says "line N".
[[nodiscard]] Result<std::vector<GodotSection>> ParseGodotText(std::string_view text);

// Empty unless `value` was written as `Type(...)`.
[[nodiscard]] std::string_view GodotTypeOf(const JsonDocument& value);
[[nodiscard]] const JsonDocument& GodotArgumentsOf(const JsonDocument& value);

// The finite numbers in a vector, a packed array or a list, or the one that `value` is. True is 1.
[[nodiscard]] Result<std::vector<double>> GodotNumbers(const JsonDocument& value);

// The text in a string, a NodePath, or the id in a SubResource or an ExtResource.
[[nodiscard]] std::string GodotTextOf(const JsonDocument& value);

}  // namespace curvecast
