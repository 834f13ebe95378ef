#include "curvecast/client/formats/import/recognise.h"

#include <map>

#include "curvecast/client/formats/import.h"
#include "curvecast/client/formats/import/documents/xml_document.h"
#include "curvecast/client/formats/json/json_tokens.h"
#include "curvecast/client/formats/text/text.h"

namespace curvecast {
namespace {

TextFormat FormatOfJson(const JsonTokens& text, const std::string& ending) {
  // The first token of each top-level member's value, by key.
  std::map<std::string_view, std::string_view> outline;
  for (const auto& [key, value] : JsonMembersOf(text.first())) outline.emplace(key, value->text);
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
      // Tiled sorts its keys, so this one comes before any damage.
      has("compressionlevel") || (is("type", "template") && has("object")) ||
      (has("tilewidth") && (has("layers") || has("tiles") || has("tilecount")))) {
    return TextFormat::kTiledJson;
  }
  if (is("curves", "[") || (has("type") && outline["type"].ends_with("Curve"))) {
    return TextFormat::kPhaser;
  }
  if (is("frames", "{") || is("frames", "[")) return TextFormat::kAseprite;
  return TextFormat::kAssetJson;
}

}  // namespace

Result<> RefuseLookalikes(std::string_view bytes, const FilePath& path) {
  if (Lower(path.extension().string()) == ".anim" && bytes.starts_with(std::string(2, '\0'))) {
    return Fail(kNotAnAssetFile,
                "this is a binary Unity clip; set Asset Serialization to Force Text in the "
                "project's Editor settings");
  }
  if (bytes.starts_with("version https://git-lfs")) {
    return InvalidArgument("this is a Git LFS pointer, and not the file; run git lfs pull");
  }
  constexpr struct {
    size_t offset;
    std::string_view mark;
    std::string_view advice;
  } kLookalikes[] = {
      {0, "\x1F\x8B", "compressed with gzip, as .svgz is; unpack it first"},
      {0, "\x89PNG", "an image; for a sprite sheet, import its JSON"},
      {4, "\xE0\xA5", "Aseprite's own document; export a sprite sheet with JSON data"},
      {0, "BLENDER-v", "Blender's own document; export it as glTF"},
      {0, "Kaydara FBX", "FBX; convert it to glTF"},
      {0, "; FBX ", "FBX; convert it to glTF"},
      {0, "HIERARCHY", "BVH; convert it to glTF"},
      {0, "RSRC", "a binary Godot file; save it as .tscn or .tres"},
      {0, "RSCC", "a binary Godot file; save it as .tscn or .tres"},
  };
  for (const auto& [offset, mark, advice] : kLookalikes) {
    if (bytes.size() < offset || !bytes.substr(offset).starts_with(mark)) continue;
    // Devanagari letters in UTF-8 start as Aseprite's mark does, but text has no zero byte.
    if (offset > 0 && bytes[offset - 1] != '\0') continue;
    return Fail(kNotAnAssetFile, "this is {}", advice);
  }
  return {};
}

TextFormat FormatOf(std::string_view text, const FilePath& path) {
  const std::string ending = Lower(path.extension().string());
  if (Trim(text).starts_with("[gd_") || ending == ".tscn" || ending == ".tres" ||
      ending == ".escn") {
    return TextFormat::kGodot;
  }
  if (Trim(text).starts_with("%YAML") || ending == ".anim") return TextFormat::kUnity;
  if (Trim(text).starts_with('<')) {
    const std::string root = RootElementOf(text);
    if (root == "svg" || (root.empty() && ending == ".svg")) return TextFormat::kSvg;
    const bool is_tiled = root == "map" || root == "tileset" || root == "template";
    return is_tiled || (root.empty() && ending == ".tmx") ? TextFormat::kTiledXml
                                                          : TextFormat::kOtherXml;
  }
  const JsonTokens tokens(text);
  const bool is_json = OpensAsJsonObject(tokens) || ending == ".json" || ending == ".gltf" ||
                       ending == ".tmj" || ending == ".tsj";
  return is_json ? FormatOfJson(tokens, ending) : TextFormat::kTable;
}

}  // namespace curvecast
