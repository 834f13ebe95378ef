#include "curvecast/client/cli/folder/source_files.h"

#include <algorithm>
#include <cerrno>
#include <cstring>

#include "curvecast/client/cli/folder/engine_project.h"
#include "curvecast/client/cli/folder/file_kinds.h"
#include "curvecast/client/formats/import/recognise.h"
#include "curvecast/client/formats/import/source_file.h"
#include "curvecast/client/formats/json/asset_json.h"
#include "curvecast/client/formats/text/decode_text.h"
#include "curvecast/client/formats/text/text.h"
#include "curvecast/core/world/assets/canonical_bytes.h"
#include "curvecast/core/world/assets/name.h"
#include "curvecast/core/world/sync/pack.h"

namespace curvecast::cli {
namespace {

// Videos and the like are not read just to find out that they hold no assets.
constexpr int64_t kMostBytesToTry = 32 << 20;

bool NamesGodotCurveFile(std::string_view text) {
  while (!text.empty()) {
    const std::string_view line = TakeLine(text);
    if (line.starts_with("[ext_resource") && line.find("type=\"Curve") != std::string_view::npos) {
      return true;
    }
  }
  return false;
}

// Only a build has no time.
bool IsBuiltPack(std::string_view bytes) {
  const auto pack = DecodePack(bytes);
  return pack && pack->snapshot().effect_ms() == 0;
}

// `as_json` is the file read as asset JSON.
ImportOptions OptionsFor(const Path& file, const ImportOptions& shared,
                         const Result<Imported>& as_json) {
  ImportOptions options = as_json ? ImportOptions{.prefix = shared.prefix} : shared;
  if (as_json && !as_json->assets.empty() && !as_json->assets[0].name().empty()) return options;
  if (file.has_parent_path()) {
    options.prefix = JoinName(shared.prefix, AsUtf8(file.parent_path().string()));
  }
  return options;
}

}  // namespace

uint64_t HashOf(std::string_view bytes) {
  uint64_t hash = 0xcbf29ce484222325;  // FNV-1a.
  for (const char byte : bytes) hash = (hash ^ static_cast<unsigned char>(byte)) * 0x100000001b3;
  return hash;
}

uint64_t FingerprintOf(v1::Asset spec) {
  // No put changes a clock, so one is as good as another.
  if (spec.has_clock()) spec.clear_labels();
  spec.clear_source();
  return std::max<uint64_t>(1, HashOf(CanonicalBytes(spec)));
}

Result<> RefuseOverlayAssets(const std::vector<v1::Asset>& assets) {
  for (const v1::Asset& asset : assets) {
    if (asset.overlay().empty()) continue;
    return InvalidArgument(
        "{}: overlay: must be left out here; give the asset its shared name, and use --overlay",
        AssetLabel(asset.name()));
  }
  return {};
}

Result<> SourceFiles::Refresh(const SaveWatcher* watcher) {
  auto listing = ListFiles(root_);
  if (!listing) return Forward(listing);
  auto settings = FolderSettings::Read(root_);
  if (!settings) return Forward(settings);
  if (!first_prefix_) first_prefix_ = settings->prefix();
  if (settings->prefix() != *first_prefix_ && settings->prefix() != prefix_ &&
      !flags_.Has({"prefix"})) {
    return InvalidArgument("{}: the prefix is now {}, and was {}; start push again to use it",
                           Label(kSettingsFile), Quoted(settings->prefix()), Quoted(prefix_));
  }
  if (*settings != settings_) files_.clear();
  settings_ = std::move(*settings);
  const bool any_changed = *listing != listing_;
  listing_ = std::move(*listing);
  is_in_engine_project_ = IsInEngineProject(root_);
  std::erase_if(files_, [&](const auto& entry) {
    const auto now = listing_.find(entry.first);
    return now == listing_.end() || now->second != entry.second.stamp ||
           entry.second.kind == SourceFile::kUnfinished ||
           (any_changed && entry.second.may_have_side_files);
  });
  std::set<std::string> unsettled;
  for (const auto& [file, stamp] : listing_) {
    if (watcher != nullptr && !watcher->IsSettled(file, stamp)) unsettled.insert(file);
    if (files_.contains(file)) continue;
    SourceFile source = Read(file, stamp);
    if (stamp.error == 0 && StampOf(root_ / file) != stamp) unsettled.insert(file);
    source.stamp = stamp;
    files_.emplace(file, std::move(source));
  }
  if (!unsettled.empty()) MarkUnfinished(unsettled);
  return {};
}

bool SourceFiles::HasAssets() const {
  return std::any_of(files_.begin(), files_.end(),
                     [](const auto& entry) { return !entry.second.imported.assets.empty(); });
}

void SourceFiles::MarkUnfinished(const std::set<std::string>& unsettled) {
  for (auto& [file, source] : files_) {
    const bool is_unsettled = unsettled.contains(file);
    if (!is_unsettled && !source.may_have_side_files) continue;
    if (source.kind == SourceFile::kUnrelated && !HasAssetEnding(file)) continue;
    const std::string text = ReadFile(root_ / file).value_or("");
    const auto is_named = [&](const Path& other) {
      return text.find(other.filename().string() + '"') != std::string::npos;
    };
    if (!is_unsettled && std::none_of(unsettled.begin(), unsettled.end(), is_named)) continue;
    source = {.stamp = source.stamp,
              .kind = SourceFile::kUnfinished,
              .reason = Label(file) + ": is still being written, so it is held back",
              .text = text};
  }
}

SourceFile SourceFiles::DescribeSettings(const std::string& file) const {
  if (file != kSettingsFile) {
    return {.kind = SourceFile::kUnsure,
            .reason = Label(file) + ": settings count only at the top of the folder"};
  }
  // Its notes depend on which other files there are.
  SourceFile source{.kind = SourceFile::kAssets, .may_have_side_files = true};
  for (const std::string& note : settings_.Notes(flags_, listing_)) {
    source.imported.notes.push_back(fmt::format("{}: {}", Label(file), note));
  }
  return source;
}

SourceFile SourceFiles::Read(const std::string& file, const FileStamp& stamp) const {
  if (Path(file).filename() == kSettingsFile) return DescribeSettings(file);
  const Path path = root_ / file;
  const bool is_expected = HasAssetEnding(file);
  SourceFile source{.reason = Label(file) + ": is not a kind of file that holds assets"};
  if (!is_expected && stamp.size > kMostBytesToTry) return source;

  const Result<std::string> bytes =
      stamp.error == 0 ? ReadBytes(path)
                       : InvalidArgument("cannot be read: {}", std::strerror(stamp.error));
  if (!bytes) {
    source.reason = fmt::format("{}: {}", Label(file), bytes.error().message);
    source.kind = is_expected ? SourceFile::kBroken : SourceFile::kUnsure;
    return source;
  }
  if (IsBuiltPack(*bytes)) {
    source.reason = Label(file) + ": is the output of a build";
    return source;
  }
  const std::string text = DecodeText(*bytes).value_or("");
  if (!is_expected && !text.empty() && !MayBeUnderAnotherEnding(file, text)) return source;

  Result<Imported> as_json = ReadAssetJson(text);
  Result<Imported> imported =
      settings_.OptionsFor(file, flags_).and_then([&](ImportOptions shared) {
        shared.prefix = prefix_;
        return ImportFile(path, OptionsFor(file, shared, as_json));
      });
  // Another program's {"name": "x"} or [] reads as asset JSON too.
  if (!imported || (as_json && !IsMeantAsAssetJson(text))) {
    if (!imported) source.reason = imported.error().message;
    const bool may_be_assets = !imported && imported.error().code != kNotAnAssetFile;
    JudgeFailure({file, *bytes, text, may_be_assets, is_in_engine_project_}, source);
    if (source.kind != SourceFile::kUnrelated) source.text = text;
    return source;
  }

  if (const Result<> shared = RefuseOverlayAssets(imported->assets); !shared) {
    return {.kind = SourceFile::kBroken,
            .reason = fmt::format("{}: {}", Label(file), shared.error().message),
            .text = text};
  }

  source.kind = SourceFile::kAssets;
  source.imported = std::move(*imported);
  // Of an engine's many files, only a scene with a curve in another file needs reading again.
  source.may_have_side_files =
      IsEngineFormat(file) ? NamesGodotCurveFile(text) : !as_json && !IsTable(file);
  if (source.imported.assets.empty() && (is_in_engine_project_ || IsEngineFormat(file)) &&
      !NamesGodotCurveFile(text)) {
    source.imported.notes.clear();
  }
  if (as_json) source.as_written = std::move(as_json->assets);
  for (v1::Asset& asset : source.imported.assets) {
    if (asset.source() == AsUtf8(path.filename().string())) asset.set_source(AsUtf8(file));
    source.fingerprints.push_back(FingerprintOf(asset));
  }
  return source;
}

}  // namespace curvecast::cli
