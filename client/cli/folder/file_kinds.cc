#include "curvecast/client/cli/folder/file_kinds.h"

#include <algorithm>
#include <fstream>

#include "curvecast/client/formats/import/recognise.h"
#include "curvecast/client/formats/json/json_tokens.h"
#include "curvecast/client/formats/text/decode_text.h"
#include "curvecast/client/formats/text/text.h"
#include "curvecast/core/world/assets/name.h"

namespace curvecast::cli {
namespace {

bool EndsIn(const Path& file, std::initializer_list<std::string_view> endings) {
  return std::find(endings.begin(), endings.end(), Lower(file.extension().string())) !=
         endings.end();
}

bool IsExchangeFormat(const Path& file) {
  return IsEngineFormat(file) || EndsIn(file, {".gltf", ".glb", ".svg", ".tmx", ".tmj", ".tsj"});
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
    keys.emplace_back(kinds.field(i)->name());
    keys.emplace_back(kinds.field(i)->json_name());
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

// Whether the reader took an object's key for a kind of asset, or a list of named objects for
// `assets`.
bool MisspellsItsOutline(std::string_view text, std::string_view reason) {
  const auto suggests = [&](std::string_view key) {
    return reason.find(fmt::format(R"(did you mean "{}")", key)) != std::string_view::npos;
  };
  const bool suggests_kind = std::ranges::any_of(KindKeys(), suggests);
  const JsonTokens tokens(text);
  for (const auto& [key, value] : JsonMembersOf(tokens.first())) {
    if (reason.find("unknown field " + Quoted(key)) == std::string_view::npos) continue;
    if (suggests_kind && value->Is('{')) return true;
    if (suggests("assets") && value->Is('[') && FindJsonMember(value + 1, "name")) return true;
  }
  return false;
}

bool HasCoordinateColumn(std::string_view table) {
  std::string header = "," + Lower(TakeLine(table)) + ",";
  std::erase_if(header, [](char c) { return c == ' ' || c == '"' || c == '\r'; });
  std::ranges::replace_if(
      header, [](char c) { return c == ';' || c == '\t'; }, ',');
  return header.find(",x,") != std::string::npos || header.find(",y,") != std::string::npos;
}

// `is_exchange` says that the content is of another program's format that the importer reads.
SourceFile::Kind KindOfFailure(const FailedFile& file, std::string_view reason, bool is_exchange) {
  const auto says = [&](std::string_view words) {
    return reason.find(words) != std::string_view::npos;
  };
  // Text that only needs saving as UTF-8 must not be taken for a file that holds nothing.
  if (says("this text is not UTF-8")) {
    const std::string mended = AsUtf8(file.bytes);
    if (IsExchangeFormat(file.path) || ResemblesAssetJson(mended) ||
        (HasAssetEnding(file.path) && ImportBytes(mended, file.path, {}))) {
      return SourceFile::kBroken;
    }
  }
  // A game's folder is full of tables and JSON that are the game's own business.
  const SourceFile::Kind doubtful =
      file.is_in_engine_project ? SourceFile::kUnrelated : SourceFile::kUnsure;
  const bool is_json = EndsIn(file.path, {".json"});
  if (Trim(file.text).empty() && (IsTable(file.path) || is_json)) return doubtful;
  if (IsTable(file.path)) {
    if (!says("no row of two or more") && !says("no columns are named")) return SourceFile::kBroken;
    return HasCoordinateColumn(file.text) ? SourceFile::kUnsure : doubtful;
  }
  if (is_exchange) return SourceFile::kBroken;
  if (IsExchangeFormat(file.path)) return SourceFile::kUnsure;
  if (ResemblesAssetJson(file.text)) return SourceFile::kBroken;
  // Damage, such as a merge conflict, may hide what it is.
  const bool is_damaged = is_json && JsonTokens(file.text).last().kind == JsonToken::Kind::kBroken;
  if (is_damaged || MisspellsItsOutline(file.text, reason)) return SourceFile::kUnsure;
  return says("did you mean") && HasJsonMember(file.text, "name") ? doubtful
                                                                  : SourceFile::kUnrelated;
}

}  // namespace

bool IsTable(const Path& file) { return EndsIn(file, {".csv", ".tsv"}); }

bool IsEngineFormat(const Path& file) { return EndsIn(file, {".tscn", ".tres", ".escn", ".anim"}); }

bool HasAssetEnding(const Path& file) {
  return IsTable(file) || IsExchangeFormat(file) || EndsIn(file, {".json"});
}

bool MayBeUnderAnotherEnding(const Path& file, std::string_view text) {
  return IsJsonOrXml(text) && !EndsIn(file, {".md"});
}

bool MayFeedAssets(const Path& path) {
  if (HasAssetEnding(path) || EndsIn(path, {".bin", ".css", ".tsx"})) return true;
  if (EndsIn(path, {".md"})) return false;
  std::string start(4096, '\0');
  std::ifstream(path, std::ios::binary).read(start.data(), std::ssize(start));
  // What is left is the same in UTF-8 and UTF-16.
  std::erase_if(start, [](unsigned char byte) { return byte == 0 || byte > 0x7f; });
  return IsJsonOrXml(start);
}

bool IsMeantAsAssetJson(std::string_view text) {
  return ResemblesAssetJson(text) || HasJsonMember(text, "assets");
}

void JudgeFailure(const FailedFile& file, SourceFile& source) {
  const TextFormat format = FormatOf(file.text, file.path);
  const bool is_exchange =
      file.may_be_assets && (LooksLikeGlb(file.bytes) ||
                             (format != TextFormat::kAssetJson && format != TextFormat::kTable));
  source.kind = KindOfFailure(file, source.reason, is_exchange);
  source.is_other_table = source.kind == SourceFile::kUnsure && IsTable(file.path) &&
                          !Trim(file.text).empty() && !HasCoordinateColumn(file.text);
  source.may_have_side_files = is_exchange || source.kind == SourceFile::kUnsure;
}

}  // namespace curvecast::cli
