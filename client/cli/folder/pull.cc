#include "curvecast/client/cli/folder/pull.h"

#include <algorithm>

#include "curvecast/client/cli/put/known_versions.h"
#include "curvecast/client/formats/json/asset_json.h"
#include "curvecast/client/formats/text/text.h"
#include "curvecast/core/world/assets/name.h"
#include "curvecast/core/world/assets/references.h"

namespace curvecast::cli {
namespace {

namespace fs = std::filesystem;

using Edits = std::vector<Comparison>;

// `name` as a path that every common file system takes, with nothing hidden in it.
std::string PlainPath(std::string_view name) {
  constexpr size_t kMostBytes = 240;  // Leaves room for a number and the ending.
  std::string path;
  for (const char c : name) {
    const bool is_odd = std::string_view(R"(\:*?"<>|.~#)").find(c) != std::string_view::npos;
    path += is_odd ? '_' : c;
  }
  while (path.size() > kMostBytes || !IsUtf8(path)) path.pop_back();
  return path.ends_with('/') ? path + '_' : path;
}

// Whether JSON `text` has a comment, which is all that a slash outside a string can start.
bool HasComment(std::string_view text) {
  bool in_string = false;
  for (size_t i = 0; i < text.size(); ++i) {
    if (text[i] == '/' && !in_string) return true;
    if (text[i] == '"') in_string = !in_string;
    if (text[i] == '\\') ++i;
  }
  return false;
}

class Puller {
 public:
  Puller(Workspace& workspace, const PullOptions& options, Findings& findings)
      : workspace_(workspace),
        sources_(workspace.sources()),
        options_(options),
        findings_(findings),
        filter_(sources_.root()) {}

  Result<std::vector<Pulled>> Run() {
    if (auto fresh = workspace_.Refresh(/*with_strangers=*/true, findings_); !fresh) {
      return Forward(fresh);
    }
    // The importer's notes are about reading files, which is push's business.
    findings_.notes.clear();
    Plan();
    std::vector<Pulled> pulled;
    for (const auto& [file, edits] : edits_) {
      if (auto written = Rewrite(file, edits); !written) {
        findings_.problems.push_back(written.error().message);
        continue;
      }
      for (const Comparison& asset : edits) {
        pulled.push_back({asset.name,
                          !asset.live   ? "deleted"
                          : asset.local ? "changed"
                                        : "added",
                          file});
      }
    }
    if (options_.dry_run) return pulled;
    TellPut(pulled);
    if (auto saved = workspace_.ledger().Save(); !saved) return Forward(saved);
    return pulled;
  }

 private:
  void Plan() {
    const Edits assets = workspace_.Compare();
    std::set<std::string> needed;
    for (const Comparison& asset : assets) {
      if (asset.live == nullptr) continue;
      for (const Reference& reference : ReferencesOf(asset.live->spec()))
        needed.insert(reference.target);
    }
    needed.erase(std::string(kMainClock));

    for (const Comparison& asset : assets) {
      if (asset.verdict == Comparison::kInStep) {
        // A move that is not pushed yet stays for push to see.
        if (!asset.has_agreed || !asset.local ||
            workspace_.ledger().assets.at(asset.name).fingerprint != asset.live_fingerprint) {
          workspace_.Agree(asset, asset.live != nullptr ? asset.live->revision() : 0);
        }
      } else if (asset.local != nullptr) {
        PlanChange(asset);
      } else if (!asset.live->spec().has_clock() || needed.contains(asset.name)) {
        // The other clocks are those of matches, which are not content.
        PlanAddition(asset);
      }
    }
  }

  void PlanChange(const Comparison& asset) {
    if (asset.verdict == Comparison::kEditedHere) {
      findings_.notes.push_back(asset.Label() +
                                ": has an edit that is not pushed yet, which stays");
    } else if (!sources_.files().at(asset.file).as_written) {
      findings_.problems.push_back(fmt::format(
          "{}: {}, but pull writes only asset JSON. Move the file away and pull again to take the "
          "live version, or keep the file's with push --force",
          asset.Label(), asset.LiveEdit()));
    } else if (asset.verdict == Comparison::kConflict && !options_.force) {
      findings_.problems.push_back(asset.Conflict());
    } else {
      edits_[asset.file].push_back(asset);
    }
  }

  void PlanAddition(const Comparison& asset) {
    if (asset.verdict == Comparison::kEditedHere && !options_.force) {
      findings_.notes.push_back(asset.Label() +
                                ": was deleted here. Delete it live with push --prune, or bring it "
                                "back with pull --force");
    } else if (asset.name == sources_.prefix()) {
      findings_.notes.push_back(asset.Label() + ": is named as the prefix, so no file can hold it");
    } else if (const std::string file = HomeOf(asset); file.empty()) {
      findings_.notes.push_back(asset.Label() + ": is left out, since its file would be ignored");
    } else {
      edits_[file].push_back(asset);
    }
  }

  [[nodiscard]] std::string ShortName(const std::string& name) const {
    return name.substr(sources_.prefix().empty() ? 0 : sources_.prefix().size() + 1);
  }

  // The file for an asset that is in none. A `source` is only ever looked up among the files that
  // were read, and never used as a path.
  std::string HomeOf(const Comparison& asset) {
    for (const std::string& file : {asset.file, asset.live->spec().source()}) {
      const auto source = sources_.files().find(file);
      if (source != sources_.files().end() && source->second.as_written &&
          ResolveInside(sources_.root(), file)) {
        return file;
      }
    }
    std::string stem = PlainPath(ShortName(asset.name));
    if (filter_.Skips(stem + ".json")) return "";
    if (!CanMakeFolder(Path(stem).parent_path())) std::replace(stem.begin(), stem.end(), '/', '_');
    for (int number = 1;; ++number) {
      std::string file = stem + (number > 1 ? fmt::format("-{}.json", number) : ".json");
      std::error_code ignored;
      // Names that differ only in case would be one file in a checkout on Windows or macOS.
      if (!fs::exists(fs::symlink_status(sources_.root() / file, ignored)) &&
          new_files_.insert(Lower(file)).second) {
        return file;
      }
    }
  }

  // False if a file or a link is in the way.
  [[nodiscard]] bool CanMakeFolder(const Path& folder) const {
    Path path = sources_.root();
    for (const Path& part : folder) {
      std::error_code ignored;
      const fs::file_status status = fs::symlink_status(path /= part, ignored);
      if (fs::exists(status) && !fs::is_directory(status)) return false;
    }
    return true;
  }

  // The assets of a file after `edits`, as it should spell them.
  [[nodiscard]] std::vector<v1::Asset> Merge(const SourceFile* old, const Edits& edits) const {
    std::vector<v1::Asset> assets = old != nullptr ? *old->as_written : std::vector<v1::Asset>();
    for (size_t i = 0; i < assets.size(); ++i) {
      assets[i].set_name(ShortName(old->imported.assets[i].name()));
    }
    for (const Comparison& edit : edits) {
      v1::Asset& asset = edit.local != nullptr ? assets[edit.index] : assets.emplace_back();
      if (edit.live == nullptr) {
        asset.clear_name();
        continue;
      }
      const std::string source = asset.source();
      asset = edit.live->spec();
      asset.set_name(ShortName(edit.name));
      asset.set_source(source);
    }
    std::erase_if(assets, [](const v1::Asset& asset) { return asset.name().empty(); });
    return assets;
  }

  Result<> Rewrite(const std::string& file, const Edits& edits) {
    const auto path = ResolveInside(sources_.root(), file);
    if (!path) return Forward(path);
    if (options_.dry_run) return {};
    const auto found = sources_.files().find(file);
    const SourceFile* const old = found != sources_.files().end() ? &found->second : nullptr;
    const std::vector<v1::Asset> assets = Merge(old, edits);
    const std::string json = WriteAssetJson(assets);

    if (old != nullptr) {
      if (auto kept = KeepCopy(file, edits); !kept) return kept;
    }
    const FileStamp stamp = StampOf(*path);
    if (old != nullptr ? stamp != old->stamp : stamp.error == 0) {
      return Fail(ErrorCode::kAborted, "{}: was saved during the pull, so pull again",
                  sources_.Label(file));
    }
    if (assets.empty()) {
      std::error_code error;
      fs::remove(sources_.root() / file, error);
      if (error)
        return InvalidArgument("{}: cannot be removed: {}", sources_.Label(file), error.message());
    } else if (auto written = WriteAtomically(*path, json); !written) {
      return written;
    }
    for (const Comparison& edit : edits) Remember(edit, file);
    return {};
  }

  // Saves the old file, and says so if it is known to hold something that may be nowhere else.
  Result<> KeepCopy(const std::string& file, const Edits& edits) {
    const auto copy = workspace_.ledger().KeepCopy(file);
    if (!copy) return Forward(copy);
    const bool loses_edit = std::any_of(edits.begin(), edits.end(), [](const Comparison& edit) {
      return edit.local != nullptr &&
             (edit.verdict == Comparison::kConflict || edit.is_history_unsure);
    });
    const bool loses_asset = std::any_of(
        edits.begin(), edits.end(), [](const Comparison& edit) { return edit.live == nullptr; });
    if (!loses_edit && !loses_asset && !HasComment(ReadFile(*copy).value_or(""))) return {};
    findings_.notes.push_back(fmt::format("{}: the version with your {} is kept as {}",
                                          sources_.Label(file),
                                          loses_edit    ? "edits"
                                          : loses_asset ? "deleted assets"
                                                        : "comments",
                                          copy->string()));
    return {};
  }

  // These files now hold the live edits, so a put of one loses none.
  void TellPut(const std::vector<Pulled>& pulled) {
    if (pulled.empty()) return;
    KnownVersions known(workspace_.server());
    for (const Pulled& asset : pulled) {
      const auto agreed = workspace_.ledger().assets.find(asset.name);
      if (agreed == workspace_.ledger().assets.end()) continue;
      known.NoteLive(asset.name, KnownVersions::File(sources_.root() / asset.file),
                     agreed->second.fingerprint, workspace_.server_ms());
    }
    std::ignore = known.Save();  // At worst, put asks for --force.
  }

  void Remember(const Comparison& edit, const std::string& file) {
    if (edit.live == nullptr) {
      workspace_.ledger().assets.erase(edit.name);
      return;
    }
    workspace_.ledger().assets[edit.name] = {
        .fingerprint = edit.live_fingerprint,
        .revision = edit.live->revision(),
        .last_revision = workspace_.revision(),
        .source_hash = HashOf(edit.local != nullptr ? edit.local->source() : AsUtf8(file)),
        .file = file};
  }

  Workspace& workspace_;
  const SourceFiles& sources_;
  const PullOptions& options_;
  Findings& findings_;
  FileFilter filter_;
  std::map<std::string, Edits> edits_;
  // In lower case.
  std::set<std::string> new_files_;
};

}  // namespace

Result<std::vector<Pulled>> Pull(Workspace& workspace, const PullOptions& options,
                                 Findings& findings) {
  const Ledger::Lock lock(workspace.sources().root());
  return Puller(workspace, options, findings).Run();
}

}  // namespace curvecast::cli
