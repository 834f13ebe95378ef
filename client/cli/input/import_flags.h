#pragma once

#include <vector>

#include "curvecast/client/cli/parsing/arguments.h"
#include "curvecast/client/formats/import.h"

namespace curvecast::cli {

// `flags`, and those that say how to read other programs' files.
[[nodiscard]] std::vector<Flag> WithImportFlags(std::vector<Flag> flags);

// What those flags ask for. An error names the flag.
[[nodiscard]] Result<ImportOptions> ImportOptionsOf(const Arguments& arguments);

// The same for a query's --file. A query's --columns and --axes would seem to shape its output, so
// these two are
// --file-columns and --file-axes.
[[nodiscard]] std::vector<Flag> WithFileImportFlags(std::vector<Flag> flags);
[[nodiscard]] Result<ImportOptions> FileImportOptionsOf(const Arguments& arguments);

}  // namespace curvecast::cli
