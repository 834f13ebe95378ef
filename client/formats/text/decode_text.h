#pragma once

#include <string>
#include <string_view>

#include "curvecast/core/result.h"

namespace curvecast {

// The text in a file's `bytes`, as UTF-8 with "\n" line ends and its line numbers kept. The file is
// UTF-8, or UTF-16 with a byte-order mark, and may mix line ends. A Markdown code fence around the
// text is blanked. Fails, naming the line, on anything else.
[[nodiscard]] Result<std::string> DecodeText(std::string_view bytes);

}  // namespace curvecast
