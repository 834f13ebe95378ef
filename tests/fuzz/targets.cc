#include "curvecast/tests/fuzz/targets.h"

#include <optional>

#include "curvecast/client/formats/import/source_file.h"
#include "curvecast/core/world/assets/name.h"
#include "curvecast/core/world/sync/pack.h"
#include "curvecast/tests/fuzz/pack_around.h"
#include "curvecast/tests/fuzz/require.h"
#include "curvecast/tests/support/scratch_folder.h"

namespace curvecast {
namespace {

std::optional<std::string_view> side_file;

// An input's size chooses these, so that the fuzzer tries each.
ImportOptions OptionsFor(std::string_view file) {
  ImportOptions options{.prefix = "fuzz", .closed = file.size() % 2 == 1};
  if (file.size() % 5 == 1) options.axes = {{0, 1}, {2, 1}, {1, -1}};
  if (file.size() % 5 == 2) options.axes = {{1, 1}, {0, 1}, {2, 1}};
  if (!options.axes.empty()) options.scale = 0.5;
  return options;
}

}  // namespace

// The linker sends calls of ReadSideFile here: see wrap.cmake.
Result<std::string> ReadFuzzedSideFile(const std::filesystem::path& path) __asm__(
    "__wrap_" CURVECAST_READ_SIDE_FILE);
Result<std::string> ReadFuzzedSideFile(const std::filesystem::path& /*path*/) {
  if (!side_file) return Fail(ErrorCode::kNotFound, "the input has no side file");
  return std::string(*side_file);
}

Result<Imported> RunFuzzTarget(const FuzzTarget& target, std::string_view input) {
  static const ScratchFolder kFolder;
  // Only its name counts: its content is the side file.
  static const auto kTiledProject = kFolder.Write("project/game.tiled-project", "");
  const size_t mark = input.find(kSideFileMark);
  // The linker says nothing if the symbol to wrap has changed its name.
  side_file = "";
  Require(ReadSideFile(kFolder.path()).has_value(), "ReadSideFile has its stand-in");
  side_file.reset();
  if (mark != std::string_view::npos) side_file = input.substr(mark + kSideFileMark.size());
  const std::string_view file = input.substr(0, mark);

  const std::filesystem::path path = kFolder.path() / target.file_name;
  const ImportOptions options = OptionsFor(file);
  const bool is_bare = target.name == "pack" && !LooksLikePack(file);
  const std::string pack = is_bare ? PackAround(file) : "";
  Result<Imported> imported = ImportBytes(is_bare ? std::string_view(pack) : file, path, options);
  if (!imported) {
    Require(imported.error().message.starts_with(path.string()), "an error starts with the path");
    return imported;
  }
  Require(imported->lines.size() == imported->assets.size(), "each asset has a line");
  for (const v1::Asset& asset : imported->assets) {
    Require(CheckName(asset.name()).has_value(), "names are valid");
  }
  return imported;
}

}  // namespace curvecast
