#pragma once

#include <string>
#include <string_view>

#include "curvecast/core/result.h"

namespace curvecast {

inline constexpr size_t kMaxNameBytes = 255;

// The clock that always exists.
inline constexpr std::string_view kMainClock = "main";

// Fails unless `name` is 1 to 255 bytes of UTF-8 without control characters, and none of the parts
// between its slashes is empty, "." or "..".
[[nodiscard]] Result<> CheckName(std::string_view name);

// Fails, naming `prefix`, unless it is empty or a name, with or without a slash at its end.
[[nodiscard]] Result<> CheckPrefix(std::string_view prefix);

// Fails unless the name of `markers[i]` is 1 to 255 bytes.
[[nodiscard]] Result<> CheckMarkerName(size_t i, std::string_view name);

// Whether `text` is well-formed UTF-8, as every string in a message must be.
[[nodiscard]] bool IsUtf8(std::string_view text);

// `prefix` without the slash at its end: "level1" and "level1/" are one folder.
[[nodiscard]] std::string_view FolderOf(std::string_view prefix);

// Whether `name` is the folder `prefix` or lies inside it. Everything is under the empty prefix.
[[nodiscard]] bool IsUnder(std::string_view name, std::string_view prefix);

// Calls `visit` with each prefix that `name` is under, without a slash: itself first, and "" last.
template <typename Visit>
void ForEachFolderOf(std::string_view name, Visit visit) {
  for (size_t end = name.size(); end != 0 && end != std::string_view::npos;
       end = name.rfind('/', end - 1))
    visit(name.substr(0, end));
  visit(std::string_view());
}

// `name` inside the folder `prefix`.
[[nodiscard]] std::string JoinName(std::string_view prefix, std::string_view name);

// `text` in quotes for a message or a log line: control characters and stray bytes are escaped, and
// a very long text is cut short.
[[nodiscard]] std::string Quoted(std::string_view text);

// How messages refer to an asset: `asset "level1/lane"`, or `inline asset` if it has no name.
[[nodiscard]] std::string AssetLabel(std::string_view name);

}  // namespace curvecast
