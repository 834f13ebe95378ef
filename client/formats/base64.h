#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace curvecast {

// In the standard alphabet, padded.
[[nodiscard]] std::string EncodeBase64(std::string_view bytes);

// Reads the standard and the URL alphabet, padded or not. Nothing if `text` is neither.
[[nodiscard]] std::optional<std::string> DecodeBase64(std::string_view text);

}  // namespace curvecast
