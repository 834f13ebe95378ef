#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "curvecast/core/result.h"

namespace curvecast {

inline constexpr std::string_view kUtf8Mark = "\xEF\xBB\xBF";

// `bytes` as they are if they are UTF-8, and otherwise converted from Latin-1. For the names of
// files, which may be any bytes.
[[nodiscard]] std::string AsUtf8(std::string_view bytes);

// Removes the first line and its line end from `text`, and returns the line.
std::string_view TakeLine(std::string_view& text);

// `text` without white space at its ends, the no-break and zero-width kinds included.
[[nodiscard]] std::string_view Trim(std::string_view text);

// `text` with its ASCII letters in lower case.
[[nodiscard]] std::string Lower(std::string_view text);

// `utf8` with each control character, which a terminal might obey, written as JSON would write it.
[[nodiscard]] std::string Printable(std::string_view utf8);

// `utf8` as a JSON string, in quotes and free of control characters.
[[nodiscard]] std::string JsonString(std::string_view utf8);

[[nodiscard]] constexpr bool IsDigit(char c) { return c >= '0' && c <= '9'; }

// The finite number that is all of `text`, in C's decimal notation, whatever the locale.
[[nodiscard]] std::optional<double> ParseDecimal(std::string_view text);

[[nodiscard]] std::string Join(const std::vector<std::string>& parts, std::string_view separator);

}  // namespace curvecast
