#include "curvecast/client/cli/output/replaced_output.h"

#include <fstream>

#include "curvecast/client/cli/catalog/state_folder.h"
#include "curvecast/client/cli/folder/ledger.h"
#include "curvecast/client/cli/folder/source_files.h"
#include "curvecast/client/cli/output/output.h"
#include "curvecast/client/replace_file.h"

namespace curvecast::cli {
namespace {

// Differs once anything else has written to the file.
std::string OutputMarkOf(const Path& file) {
  const FileStamp stamp = StampOf(file);
  return fmt::format("{} {} {}\n", stamp.inode, stamp.size, stamp.modified_ns);
}

Result<Path> OutputMarkPath(const Path& file) {
  return StateFolder("outputs").map(
      [&](const Path& folder) { return folder / fmt::format("{:016x}", HashOf(file.string())); });
}

Result<Path> CopyUnder(const Path& folder, const Path& file) {
  Path copy =
      folder / fmt::format("{:016x}", HashOf(file.string() + OutputMarkOf(file))) / file.filename();
  std::error_code error;
  std::filesystem::create_directories(copy.parent_path(), error);
  std::filesystem::copy_file(file, copy, std::filesystem::copy_options::overwrite_existing, error);
  if (!error) return copy;
  const std::string reason = error.message();
  std::filesystem::remove(copy, error);
  return CannotWrite(file, "no copy of the old file can be kept: " + reason);
}

Result<Path> KeepOldOutput(const Path& file) {
  auto copy =
      StateFolder("replaced").and_then([&](const Path& folder) { return CopyUnder(folder, file); });
  // A build machine may have no home folder.
  return copy ? copy : CopyUnder(file.parent_path() / kHiddenFolder / "replaced", file);
}

}  // namespace

Result<> ReplaceKeepingCopy(const std::filesystem::path& file,
                            const std::function<Result<>()>& replace) {
  std::error_code error;
  const bool exists = std::filesystem::exists(file, error);
  if (exists && !std::filesystem::is_regular_file(file, error)) return replace();
  const Path real =
      std::filesystem::weakly_canonical(std::filesystem::absolute(file, error), error);
  if (error) return CannotWrite(file, error.message());

  const Result<Path> mark = OutputMarkPath(real);
  if (exists && StampOf(real).size > 0 && !(mark && ReadFile(*mark) == OutputMarkOf(real))) {
    const auto copy = KeepOldOutput(real);
    if (!copy) return Forward(copy);
    PrintAside(fmt::format("note: {}: the old file is kept as {}", file.string(), copy->string()));
  }
  if (auto replaced = replace(); !replaced) return replaced;
  // A mark that is lost costs only a needless copy.
  if (mark) std::ofstream(*mark) << OutputMarkOf(real);
  return {};
}

}  // namespace curvecast::cli
