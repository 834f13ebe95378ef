#include "curvecast/client/cli/output/export_format.h"

#include <unistd.h>

#include <array>

#include "curvecast/client/cli/output/output_file.h"
#include "curvecast/client/cli/output/text.h"
#include "curvecast/client/cli/parsing/command.h"
#include "curvecast/client/formats/text/text.h"
#include "curvecast/core/world/assets/name.h"

namespace curvecast::cli {
namespace {

const char* NameOf(ExportFormat format) {
  constexpr std::array kNames = {"csv", "json", "f32", "glb", "svg", "tres"};
  return kNames.at(static_cast<size_t>(format));
}

Result<ExportFormat> ByEnding(const std::filesystem::path& file,
                              const std::vector<ExportFormat>& offered) {
  std::string ending = Lower(file.extension().string());
  if (ending == ".bin" || ending == ".raw") ending = EndingOf(ExportFormat::kFloats);
  std::vector<std::string> endings;
  for (const ExportFormat format : offered) {
    if (endings.emplace_back(EndingOf(format)) == ending) return format;
  }
  return InvalidArgument("--output: {} must end in {}, or in / for a folder; or else give --format",
                         Quoted(file.string()), Join(endings, ", "));
}

}  // namespace

std::filesystem::path OutputPath(const Arguments& arguments, const Flag& output) {
  const std::string path = arguments.Text(output);
  return path == "-" || path == "/dev/stdout" ? "" : path;
}

std::string EndingOf(ExportFormat format) { return std::string(".") + NameOf(format); }

Result<ExportFormat> ChooseFormat(const Arguments& arguments, const Flag& output,
                                  const Flag& format, const std::vector<ExportFormat>& offered) {
  if (arguments.Has(output) && arguments.Text(output).empty())
    return InvalidArgument("--output: needs a path");
  const std::filesystem::path path = OutputPath(arguments, output);
  if (!arguments.Has(format)) {
    if (path.empty()) return arguments.Has(kJson) ? ExportFormat::kJsonText : ExportFormat::kTable;
    if (MeansFolder(path)) return offered.front();
    return ByEnding(path, offered);
  }

  std::vector<std::string> names;
  names.reserve(offered.size());
  for (const ExportFormat each : offered) names.emplace_back(NameOf(each));
  const auto index = Choose(format, arguments.Text(format), names);
  if (!index) return Forward(index);
  const ExportFormat chosen = offered[*index];
  if (!path.empty() || chosen == ExportFormat::kJsonText) return chosen;
  if (arguments.Has(kJson)) return InvalidArgument("--json: cannot go with another --format");
  const bool is_binary = chosen == ExportFormat::kFloats || chosen == ExportFormat::kGlb;
  if (!is_binary || isatty(STDOUT_FILENO) == 0) return chosen;
  return InvalidArgument("--format: {} is not for a terminal; give --output", NameOf(chosen));
}

}  // namespace curvecast::cli
