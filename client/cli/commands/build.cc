// The command that makes a pack from a folder.
#include "curvecast/client/cli/input/import_flags.h"
#include "curvecast/client/cli/output/json.h"
#include "curvecast/client/cli/output/output.h"
#include "curvecast/client/cli/output/replaced_output.h"
#include "curvecast/client/cli/output/text.h"
#include "curvecast/client/cli/parsing/command.h"
#include "curvecast/client/cli/release/content.h"
#include "curvecast/client/cli/release/offline_publish.h"
#include "curvecast/client/export_pack.h"

namespace curvecast::cli {
namespace {

constexpr Flag kBuildOutput{"output", Flag::kPath, "FILE",
                            "The pack to write. Default: only check the folder.", 'o'};

Result<> Build(const Arguments& arguments) {
  const std::string& folder = arguments.words()[0];
  const std::string file = arguments.Text(kBuildOutput);
  if (arguments.Has(kBuildOutput) && file.empty())
    return InvalidArgument("--output: must not be empty");
  const auto content = ReadContent(folder, arguments);
  if (!content) return Forward(content);
  const size_t count = content->files.assets().size();
  if (count == 0) return InvalidArgument("{}: holds no assets", folder);
  const auto pack = BuildPack(content->files);
  if (!pack) return Forward(pack);
  if (!file.empty()) {
    const auto save = [&] { return SavePack(*pack, file); };
    if (auto saved = ReplaceKeepingCopy(file, save); !saved) return saved;
  }

  if (arguments.Has(kJson)) return PrintJson({{"asset_count", std::to_string(count)}});
  if (!file.empty())
    return Print(fmt::format("Wrote {}: {}.\n", Printable(file), Counted(count, "asset")));
  return Print(
      fmt::format("Checked {}. To write a pack, add --output FILE.\n", Counted(count, "asset")));
}

}  // namespace

Command BuildCommand() {
  return {
      .name = "build",
      .summary = "Check a folder and write it as a pack, with no server.",
      .details =
          "Reads the folder as push does, and checks its assets as a server would. If any file "
          "or asset is at fault, nothing is written. The same files always give the same bytes.",
      .words = {"DIR", 1, 1},
      .flags = WithImportFlags({kBuildOutput, kContentPrefix}),
      .examples = {"build levels -o game.pack", "build levels"},
      .run = Build};
}

}  // namespace curvecast::cli
