#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "curvecast/core/result.h"

namespace curvecast {

inline constexpr std::string_view kUtf8Mark = "\xEF\xBB\xBF";

// `bytes` as they are if they are UTF-8, and otherwise converted from Windows-1252.
[[nodiscard]] std::string AsUtf8(std::string_view bytes);

void AppendUtf8(char32_t code, std::string& text);

// The character that two UTF-16 units make, or nothing unless they are a surrogate pair.
[[nodiscard]] std::optional<char32_t> JoinSurrogates(char32_t high, char32_t low);
[[nodiscard]] constexpr bool IsSurrogate(char32_t code) { return code >= 0xD800 && code < 0xE000; }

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
