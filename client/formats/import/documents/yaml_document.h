#pragma once

#include <string_view>

#include "curvecast/client/formats/import/documents/json_document.h"

namespace curvecast {

// Parses the first document of UTF-8 `text`, which starts on `first_line` of its file. Every scalar
// is a string, so no integer loses digits, and an alias is null. An error says "line N". Nesting is
// limited to 64 levels.
[[nodiscard]] Result<JsonDocument> ParseYaml(std::string_view text, int first_line);

}  // namespace curvecast
