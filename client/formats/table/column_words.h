#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace curvecast {

// Lists of words, each between spaces.
inline constexpr std::string_view kPlainWords =
    " p pos position coord coords coordinate coordinates koordinate point points pt loc location "
    "translation translate axis value waypoint wp pose field in of the ";
// Qualifiers that pick the path itself where a table also has its edges, normals or velocity.
inline constexpr std::string_view kPathWords =
    " center centre centerline centreline c ref reference world global map path track ";

// Whether `word` is in such a list.
[[nodiscard]] bool IsIn(std::string_view list, std::string_view word);

// The usual symbol of the unit of length that `word` names, or nothing.
[[nodiscard]] std::string_view LengthUnitOf(std::string_view word);

// The words of a column's name in lower case. "posX", "POSX" and "pos_x" all give pos and x.
[[nodiscard]] std::vector<std::string> WordsOf(std::string_view name);

}  // namespace curvecast
