#include "curvecast/client/cli/folder/source_files.h"

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <fstream>

#include "curvecast/client/cli/folder/engine_project.h"
#include "curvecast/client/formats/import/recognise.h"
#include "curvecast/client/formats/import/source_file.h"
#include "curvecast/client/formats/json/asset_json.h"
#include "curvecast/client/formats/json/json_tokens.h"
#include "curvecast/client/formats/text/decode_text.h"
#include "curvecast/client/formats/text/text.h"
#include "curvecast/core/world/assets/canonical_bytes.h"
#include "curvecast/core/world/assets/name.h"
#include "curvecast/core/world/sync/pack.h"

namespace curvecast::cli {
namespace {

// Videos and the like are not read just to find out that they hold no assets.
constexpr int64_t kMostBytesToTry = 32 << 20;

bool EndsIn(const Path& file, std::initializer_list<std::string_view> endings) {
  return std::find(endings.begin(), endings.end(), Lower(file.extension().string())) !=
         endings.end();
}

bool IsTable(const Path& file) { return EndsIn(file, {".csv", ".tsv"}); }

bool IsEngineFormat(const Path& file) { return EndsIn(file, {".tscn", ".tres", ".escn", ".anim"}); }

bool IsExchangeFormat(const Path& file) {
  return IsEngineFormat(file) || EndsIn(file, {".gltf", ".glb", ".svg", ".tmx", ".tmj", ".tsj"});
}

bool HasAssetEnding(const Path& file) {
  return IsTable(file) || IsExchangeFormat(file) || EndsIn(file, {".json"});
}

// The importer takes any other text for a table, and would find one in a README.
bool IsJsonOrXml(std::string_view text) {
  return OpensAsJsonObject(JsonTokens(text)) || Trim(text).starts_with('<');
}

// The keys that say what kind an asset is, in both spellings.
std::vector<std::string> KindKeys() {
  std::vector<std::string> keys;
  const auto& kinds = *v1::Asset::descriptor()->FindOneofByName("kind");
  for (int i = 0; i < kinds.field_count(); ++i) {
    keys.insert(keys.end(), {kinds.field(i)->name(), kinds.field(i)->json_name()});
  }
  return keys;
}

bool HasJsonMember(std::string_view text, std::string_view key) {
  return FindJsonMember(JsonTokens(text).first(), key) != nullptr;
}

// Whether `text`, however damaged, starts as an asset file does, or has a kind of asset where one
// would stand.
bool ResemblesAssetJson(std::string_view text) {
  static const std::vector<std::string> kinds = KindKeys();
  const JsonTokens tokens(text);
  std::string opening;
  for (const JsonToken* token = tokens.first(); !token->IsLast() && opening.size() < 20; ++token) {
    opening += token->text;
  }
  constexpr std::string_view kUsualOpening = "{assets[{name";
  if (opening.starts_with(kUsualOpening) ||
      (opening.starts_with("{assets") && kUsualOpening.starts_with(opening))) {
    return true;
  }
  if (tokens.last().kind == JsonToken::Kind::kBroken) {
    // Nothing is known of the structure after a fault.
    return std::ranges::any_of(kinds, [&](const std::string& kind) {
      return text.find(fmt::format(R"("{}": {{)", kind)) != std::string_view::npos ||
             text.find(fmt::format(R"("{}":{{)", kind)) != std::string_view::npos;
    });
  }
  const JsonToken* const list = FindJsonMember(tokens.first(), "assets");
  std::vector<const JsonToken*> objects = JsonItems(list != nullptr ? list : tokens.first());
  objects.push_back(tokens.first());
  for (const JsonToken* object : objects) {
    for (const auto& [key, value] : JsonMembersOf(object)) {
      if (value->Is('{') && std::ranges::count(kinds, key) > 0) return true;
    }
  }
  return false;
}

// What to make of a file that gave no assets, for `reason`. `is_exchange` says that its content is
// of another program's format that the importer reads.
SourceFile::Kind KindOfFailure(const Path& file, std::string_view text, std::string_view reason,
                               bool is_exchange) {
  if (Trim(text).empty() && (IsTable(file) || EndsIn(file, {".json"}))) return SourceFile::kUnsure;
  if (IsTable(file)) {
    const bool has_no_points = reason.find("no row of two or more") != std::string_view::npos ||
                               reason.find("no columns are named") != std::string_view::npos;
    return has_no_points ? SourceFile::kUnsure : SourceFile::kBroken;
  }
  if (is_exchange) return SourceFile::kBroken;
  if (EndsIn(file, {".json"}) && reason.find("Git LFS pointer") != std::string_view::npos)
    return SourceFile::kUnsure;
  if (IsExchangeFormat(file)) return SourceFile::kUnsure;
  if (ResemblesAssetJson(text)) return SourceFile::kBroken;
  const bool may_be_misspelt =
      reason.find("did you mean") != std::string_view::npos && HasJsonMember(text, "name");
  return may_be_misspelt ? SourceFile::kUnsure : SourceFile::kUnrelated;
}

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

bool MayFeedAssets(const Path& path) {
  if (HasAssetEnding(path) || EndsIn(path, {".bin", ".tsx"})) return true;
  if (EndsIn(path, {".md"})) return false;
  std::string start(4096, '\0');
  std::ifstream(path, std::ios::binary).read(start.data(), std::ssize(start));
  // What is left is the same in UTF-8 and UTF-16.
  std::erase_if(start, [](unsigned char byte) { return byte == 0 || byte > 0x7f; });
  return IsJsonOrXml(start);
}

Result<> SourceFiles::Refresh(const SaveWatcher* watcher) {
  auto listing = ListFiles(root_);
  if (!listing) return Forward(listing);
  auto settings = FolderSettings::Read(root_);
  if (!settings) return Forward(settings);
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
  if (!is_expected && !text.empty() && (!IsJsonOrXml(text) || EndsIn(file, {".md"}))) return source;

  Result<Imported> as_json = ReadAssetJson(text);
  Result<Imported> imported =
      settings_.OptionsFor(file, flags_).and_then([&](ImportOptions shared) {
        shared.prefix = prefix_;
        return ImportFile(path, OptionsFor(file, shared, as_json));
      });
  // Another program's {"name": "x"} or [] reads as asset JSON too.
  if (!imported || (as_json && !ResemblesAssetJson(text) && !HasJsonMember(text, "assets"))) {
    if (!imported) source.reason = imported.error().message;
    const TextFormat format = FormatOf(text, file);
    const bool is_exchange = !imported && imported.error().code != kNotAnAssetFile &&
                             (LooksLikeGlb(*bytes) ||
                              (format != TextFormat::kAssetJson && format != TextFormat::kTable));
    source.kind = KindOfFailure(file, text, source.reason, is_exchange);
    // Text that only needs saving as UTF-8 must not be taken for a file that holds nothing.
    const bool is_misencoded = source.reason.find("this text is not UTF-8") != std::string::npos;
    if (is_misencoded && (IsExchangeFormat(file) || ResemblesAssetJson(AsUtf8(*bytes)))) {
      source.kind = SourceFile::kBroken;
    }
    // A game's folder is full of tables and JSON that are the game's own business.
    if (is_in_engine_project_ && source.kind == SourceFile::kUnsure && !IsExchangeFormat(file)) {
      source.kind = SourceFile::kUnrelated;
    }
    source.is_other_table =
        source.kind == SourceFile::kUnsure && IsTable(file) && !Trim(text).empty();
    source.may_have_side_files = is_exchange || source.kind == SourceFile::kUnsure;
    if (source.kind != SourceFile::kUnrelated) source.text = text;
    return source;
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
