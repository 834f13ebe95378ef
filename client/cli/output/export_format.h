#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "curvecast/client/cli/parsing/arguments.h"

namespace curvecast::cli {

enum class ExportFormat { kCsv, kJsonText, kFloats, kGlb, kSvg, kGodot, kTable };

// The path that the flag `output` gives. Empty for standard output, which "-" also means.
[[nodiscard]] std::filesystem::path OutputPath(const Arguments& arguments, const Flag& output);

// As in ".csv". A table has none.
[[nodiscard]] std::string EndingOf(ExportFormat format);

// The one of `offered` that the flag `format` names, or else that the ending of `output` stands
// for. A folder gets the first. Standard output gets a table, or JSON with --json.
[[nodiscard]] Result<ExportFormat> ChooseFormat(const Arguments& arguments, const Flag& output,
                                                const Flag& format,
                                                const std::vector<ExportFormat>& offered);

}  // namespace curvecast::cli
