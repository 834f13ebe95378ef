#include "curvecast/client/formats/import.h"

#include <nlohmann/json.hpp>

#include "curvecast/client/formats/import/aseprite/aseprite.h"
#include "curvecast/client/formats/import/clip_sequences.h"
#include "curvecast/client/formats/import/conversion/axes.h"
#include "curvecast/client/formats/import/csv/keyframe_csv.h"
#include "curvecast/client/formats/import/documents/json_document.h"
#include "curvecast/client/formats/import/documents/xml_document.h"
#include "curvecast/client/formats/import/gltf/gltf.h"
#include "curvecast/client/formats/import/godot/godot.h"
#include "curvecast/client/formats/import/names.h"
#include "curvecast/client/formats/import/pack_assets.h"
#include "curvecast/client/formats/import/phaser.h"
#include "curvecast/client/formats/import/recognise.h"
#include "curvecast/client/formats/import/svg/svg.h"
#include "curvecast/client/formats/import/tiled/tiled.h"
#include "curvecast/client/formats/import/unity/unity.h"
#include "curvecast/client/formats/json/asset_json.h"
#include "curvecast/client/formats/text/decode_text.h"
#include "curvecast/client/formats/text/text.h"
#include "curvecast/core/world/assets/name.h"
#include "curvecast/core/world/sync/pack.h"

namespace curvecast {
namespace {

// A reader of another program's format names its assets relative to the file: see NameInside.
template <typename Document>
using Reader = Result<Imported> (*)(const Document&, const FilePath&, const ImportOptions&);

Result<Imported> ReadJsonWith(Reader<JsonDocument> reader, std::string_view text,
                              const FilePath& path, const ImportOptions& options) {
  const Result<JsonDocument> document = ParseJson(text);
  if (!document) return Forward(document);
  return reader(*document, path, options);
}

Result<Imported> ReadXmlWith(Reader<XmlDocument> reader, std::string_view text,
                             const FilePath& path, const ImportOptions& options) {
  const Result<XmlDocument> document = XmlDocument::Parse(text);
  if (!document) return Forward(document);
  return reader(*document, path, options);
}

Result<Imported> ReadOwnJson(std::string_view text, const ImportOptions& options) {
  Result<Imported> imported = ReadAssetJson(text);
  if (imported && imported->assets.size() == 1 && imported->assets[0].name().empty() &&
      options.name.empty()) {
    imported->notes.emplace_back("the asset has no name, so it takes the file's");
  }
  return imported;
}

Result<Imported> ReadText(TextFormat format, std::string_view text, const FilePath& path,
                          const ImportOptions& options) {
  if (Trim(text).empty()) return InvalidArgument("line 1: the file is empty");
  switch (format) {
    case TextFormat::kAssetJson:
      return ReadOwnJson(text, options);
    case TextFormat::kGltf:
      return ReadJsonWith(ReadGltf, text, path, options);
    case TextFormat::kPhaser:
      return ReadJsonWith(ReadPhaser, text, path, options);
    case TextFormat::kSvg:
      return ReadXmlWith(ReadSvg, text, path, options);
    case TextFormat::kTable:
      return ReadKeyframesOrWaypoints(text, options);
    case TextFormat::kAseprite:
      return ReadJsonWith(ReadAseprite, text, path, options);
    case TextFormat::kTiledJson:
      return ReadJsonWith(ReadTiledJson, text, path, options);
    case TextFormat::kTiledXml:
      return ReadXmlWith(ReadTiledXml, text, path, options);
    case TextFormat::kGodot:
      return ReadGodot(text, path);
    case TextFormat::kUnity:
      return ReadUnityClips(text);
    default:
      return Fail(kNotAnAssetFile, "line 1: this is XML or HTML, but neither SVG nor a Tiled file");
  }
}

// A table may say what it holds by a second ending, as "lap.closed.csv" does. Returns the stem
// without it.
FilePath TakeSecondEnding(const FilePath& stem, ImportOptions& options) {
  const std::string ending = Lower(stem.extension().string());
  if (ending != ".closed" && ending != ".spline" && ending != ".track") return stem;
  options.closed = options.closed || ending == ".closed";
  options.table_as = ending == ".track" ? TableAs::kTrack : TableAs::kSpline;
  return stem.stem();
}

// `is_relative` says that the names come from another program's format.
Result<> NameAssets(Imported& imported, bool is_relative, const FilePath& path,
                    const FilePath& path_stem, const ImportOptions& options) {
  const size_t count = imported.assets.size();
  imported.lines.resize(count);
  if (count > 1 && !options.name.empty()) {
    return InvalidArgument("--name is for one asset, but the file has {}; use --prefix", count);
  }
  const std::string stem = AsUtf8(path_stem.string());
  if (is_relative) NameInside(JoinName(options.prefix, stem), imported.assets);
  for (size_t i = 0; i < count; ++i) {
    v1::Asset& asset = imported.assets[i];
    if (!options.name.empty()) {
      asset.set_name(JoinName(options.prefix, options.name));
    } else if (asset.name().empty()) {
      if (count == 1) asset.set_name(JoinName(options.prefix, stem));
    } else if (!is_relative) {
      asset.set_name(JoinName(options.prefix, asset.name()));
    }
    if (const Result<> valid = CheckName(asset.name()); !valid) {
      const int line = imported.lines[i];
      return Forward(valid, line > 0 ? fmt::format("line {}: name", line) : "name");
    }
    if (asset.source().empty()) asset.set_source(AsUtf8(path.filename().string()));
  }
  // Whoever names a file's one track asks for no more than that.
  if (!options.name.empty()) imported.clips.clear();
  AddClipSequences(JoinName(options.prefix, stem), imported);
  return {};
}

Result<Imported> ImportText(std::string_view bytes, const FilePath& path, ImportOptions options) {
  const Result<std::string> text = DecodeText(bytes);
  if (!text) return Forward(text);
  const TextFormat format = FormatOf(*text, path);
  const FilePath stem =
      format == TextFormat::kTable ? TakeSecondEnding(path.stem(), options) : path.stem();
  Result<Imported> imported = ReadText(format, *text, path, options);
  if (!imported) return imported;
  const Result<> named =
      NameAssets(*imported, format != TextFormat::kAssetJson, path, stem, options);
  if (!named) return Forward(named);
  const bool is_drawing = format == TextFormat::kSvg || format == TextFormat::kPhaser;
  if (is_drawing || format == TextFormat::kTiledJson || format == TextFormat::kTiledXml) {
    for (v1::Asset& asset : imported->assets) {
      if (asset.has_spline()) LabelYDown(asset);
    }
  }
  if (format != TextFormat::kTable && !is_drawing && options.closed) {
    imported->notes.emplace_back("--closed is for CSV and drawings, and does not change this file");
  }
  if (format != TextFormat::kTable && !options.columns.empty()) {
    imported->notes.emplace_back("--columns is for CSV, and does not change this file");
  }
  return imported;
}

Result<Imported> ImportBinary(Reader<std::string_view> reader, std::string_view bytes,
                              const FilePath& path, const ImportOptions& options) {
  Result<Imported> imported = reader(bytes, path, options);
  if (!imported) return imported;
  if (const Result<> named = NameAssets(*imported, true, path, path.stem(), options); !named) {
    return Forward(named);
  }
  return imported;
}

Result<Imported> ImportAnyFormat(std::string_view bytes, const FilePath& path,
                                 const ImportOptions& options) {
  if (LooksLikePack(bytes)) return ReadPackAssets(bytes, options);
  if (LooksLikeGlb(bytes)) return ImportBinary(ReadGlb, bytes, path, options);
  if (const Result<> readable = RefuseLookalikes(bytes, path); !readable) return Forward(readable);
  return ImportText(bytes, path, options);
}

}  // namespace

Result<Imported> ImportFile(const FilePath& path, const ImportOptions& options) {
  const Result<std::string> bytes = ReadBytes(path);
  if (!bytes) return Forward(bytes, path.string());
  return ImportBytes(*bytes, path, options);
}

Result<Imported> ImportBytes(std::string_view bytes, const FilePath& path,
                             const ImportOptions& options) {
  Result<Imported> imported = ImportAnyFormat(bytes, path, options);
  if (!imported) return Forward(imported, path.string());
  if (const Result<> converted = ConvertAxes(options, *imported); !converted) {
    return Forward(converted, path.string());
  }
  std::vector<std::string>& notes = imported->notes;
  if (imported->assets.empty()) notes.emplace_back("the file has no assets");
  for (std::string& note : notes) note = fmt::format("{}: {}", path.string(), note);
  return imported;
}

}  // namespace curvecast
