#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "curvecast/core/result.h"

namespace curvecast {

// The text in a file's `bytes`, as UTF-8 with "\n" line ends and its line numbers kept. Reads
// UTF-8, UTF-16 and UTF-32, and any mix of line ends. A line that is none of these is taken for
// Windows-1252, with a note. A Markdown code fence around the text is blanked. Fails on binary
// data.
[[nodiscard]] Result<std::string> DecodeText(std::string_view bytes,
                                             std::vector<std::string>& notes);

}  // namespace curvecast
