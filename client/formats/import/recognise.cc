#include "curvecast/client/formats/import/recognise.h"

#include <map>

#include "curvecast/client/formats/import/xml_document.h"
#include "curvecast/client/formats/json_scanner.h"
#include "curvecast/client/formats/text.h"

namespace curvecast {
namespace {

// The first token of each top-level member's value, by key.
using Outline = std::map<std::string, std::string>;

Outline OutlineOf(JsonScanner scanner) {
  Outline outline;
  const JsonToken& token = scanner.token();
  std::string key;
  bool is_value = false;
  int depth = 0;
  if (!token.Is('{')) return outline;
  for (; token.kind != JsonToken::Kind::kEnd && token.kind != JsonToken::Kind::kBroken;
       scanner.Advance()) {
    if (is_value) outline.emplace(key, token.text);
    is_value = depth == 1 && token.Is(':');
    if (depth == 1 && !is_value) key = token.text;
    if (token.Is('{') || token.Is('[')) ++depth;
    if (token.Is('}') || token.Is(']')) --depth;
  }
  return outline;
}

TextFormat FormatOfJson(const JsonScanner& start, const std::string& ending) {
  Outline outline = OutlineOf(start);
  const auto has = [&](const char* key) { return outline.contains(key); };
  const auto is = [&](const char* key, std::string_view value) {
    return has(key) && outline[key] == value;
  };
  if (has("assets")) return TextFormat::kAssetJson;
  const bool has_gltf_lists = has("nodes") || has("accessors") || has("scenes") || has("buffers");
  if (ending == ".gltf" || (is("asset", "{") && has_gltf_lists) ||
      (has("accessors") && has("bufferViews"))) {
    return TextFormat::kGltf;
  }
  if (ending == ".tmj" || ending == ".tsj" || ending == ".tj" || has("tiledversion") ||
      (is("type", "template") && has("object")) ||
      (has("tilewidth") && (has("layers") || has("tiles") || has("tilecount")))) {
    return TextFormat::kTiledJson;
  }
  if (is("curves", "[")) return TextFormat::kPhaser;
  if (is("frames", "{") || is("frames", "[")) return TextFormat::kAseprite;
  return TextFormat::kAssetJson;
}

}  // namespace

TextFormat FormatOf(std::string_view text, const Path& path) {
  const std::string ending = Lower(path.extension().string());
  if (Trim(text).starts_with('<')) {
    const std::string root = RootElementOf(text);
    if (root == "svg" || (root.empty() && ending == ".svg")) return TextFormat::kSvg;
    const bool is_tiled = root == "map" || root == "tileset" || root == "template";
    return is_tiled || (root.empty() && ending == ".tmx") ? TextFormat::kTiledXml
                                                          : TextFormat::kOtherXml;
  }
  const JsonScanner start(text);
  JsonScanner inside = start;
  if (inside.token().Is('[')) inside.Advance();
  const bool is_json = inside.token().Is('{') || ending == ".json" || ending == ".gltf" ||
                       ending == ".tmj" || ending == ".tsj";
  return is_json ? FormatOfJson(start, ending) : TextFormat::kTable;
}

}  // namespace curvecast
