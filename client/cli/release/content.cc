#include "curvecast/client/cli/release/content.h"

#include <set>

#include "curvecast/client/cli/folder/source_files.h"
#include "curvecast/client/cli/input/import_flags.h"
#include "curvecast/client/cli/output/output.h"
#include "curvecast/client/cli/output/text.h"
#include "curvecast/client/formats/import/source_file.h"
#include "curvecast/core/world/assets/name.h"
#include "curvecast/core/world/assets/references.h"
#include "curvecast/core/world/sync/pack.h"

namespace curvecast::cli {
namespace {

// Only a reference that starts with ./ moves with a folder, so a copy may run on the original's
// parts.
void NoteReferencesLeftBehind(const AssetFiles& files, const std::string& prefix) {
  std::set<std::string> noted;
  for (const v1::Asset& asset : files.assets()) {
    for (const Reference& reference : ReferencesOf(asset)) {
      const std::string own = JoinName(prefix, reference.target);
      if (files.Holds(reference.target) || !files.Holds(own) || !noted.insert(own).second) continue;
      PrintAside(
          fmt::format("note: {}: {}: {}: refers to {}, and not to the folder's {}; to move it with "
                      "the prefix, start it with ./",
                      files.PlaceOf(asset.name()), AssetLabel(asset.name()), reference.field,
                      Quoted(reference.target), Quoted(own)));
    }
  }
}

Result<Content> ReadWholeFolder(const Path& root, const std::string& prefix,
                                const Arguments& arguments) {
  SourceFiles sources(root, prefix, arguments);
  if (auto read = sources.Refresh(nullptr); !read) return Forward(read);
  Content content{.prefix = prefix};
  size_t faults = 0;
  for (const auto& [file, source] : sources.files()) {
    if (source.kind != SourceFile::kAssets) content.passed_over[file] = source.reason;
    if (source.kind == SourceFile::kUnrelated) continue;
    if (source.is_other_table) {
      PrintAside(fmt::format("note: {} (passed over)", source.reason));
      continue;
    }
    const Result<> added = source.kind == SourceFile::kAssets
                               ? content.files.Add(sources.Label(file), source.imported)
                               : InvalidArgument("{}", source.reason);
    if (added) continue;
    PrintAside("error: " + added.error().message);
    ++faults;
  }
  NoteReferencesLeftBehind(content.files, prefix);
  if (faults == 0) return content;
  return InvalidArgument(
      "{}: {} cannot be used, so nothing was done. Mend each, or name it in .curvecastignore",
      root.string(), Counted(faults, "file"));
}

Result<Content> ReadOneFile(const std::string& path, const std::string& prefix,
                            ImportOptions options) {
  const auto bytes = ReadBytes(path);
  if (!bytes) return Forward(bytes, path);
  // A pack has been converted already, as by the flags that the folder beside it needs.
  if (LooksLikePack(*bytes)) options = {};
  options.prefix = prefix;
  auto imported = ImportBytes(*bytes, path, options);
  if (!imported) return Forward(imported);
  if (auto ok = RefuseOverlayAssets(imported->assets); !ok) return Forward(ok, path);
  Content content{.prefix = prefix};
  if (auto added = content.files.Add(path, std::move(*imported)); !added) return Forward(added);
  return content;
}

}  // namespace

Result<Content> ReadContent(const std::string& path, const Arguments& arguments) {
  if (path.empty()) return InvalidArgument("the path of a folder or a pack must not be empty");
  const auto options = ImportOptionsOf(arguments);
  if (!options) return Forward(options);
  std::string prefix(FolderOf(arguments.Text(kContentPrefix)));
  if (auto valid = CheckName(prefix); !valid && !prefix.empty()) return Forward(valid, "--prefix");
  // An unset variable in a script must not outrank the settings.
  if (arguments.Has(kContentPrefix) && arguments.Text(kContentPrefix).empty()) {
    return InvalidArgument("--prefix: must not be empty; for none, write --prefix /");
  }
  std::error_code ignored;
  const bool is_folder = std::filesystem::is_directory(path, ignored);
  if (is_folder && !arguments.Has(kContentPrefix)) {
    const auto settings = FolderSettings::Read(path);
    if (!settings) return Forward(settings);
    prefix = settings->prefix();
  }
  return is_folder ? ReadWholeFolder(path, prefix, arguments) : ReadOneFile(path, prefix, *options);
}

}  // namespace curvecast::cli
