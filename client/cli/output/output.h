#pragma once

#include <string_view>

#include "curvecast/core/result.h"

namespace curvecast::cli {

// Writes `text` to standard output at once. Fails if it cannot be written, as on a full disk.
[[nodiscard]] Result<> Print(std::string_view text);

// Whether `error` is Print's for a reader that has had enough, as in `curvecast bake ... | head`.
[[nodiscard]] bool IsClosedPipe(const Error& error);

// What a command returns to exit with 3 and no message, as `diff --exit-code` does.
[[nodiscard]] Failure FoundDifferences();
[[nodiscard]] bool IsFoundDifferences(const Error& error);

// Writes one line to standard error.
void PrintAside(std::string_view line);

}  // namespace curvecast::cli
