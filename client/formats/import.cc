#include "curvecast/client/formats/import.h"

#include <cerrno>
#include <cstdio>
#include <memory>
#include <system_error>

#include "curvecast/client/formats/asset_json.h"
#include "curvecast/client/formats/json_scanner.h"
#include "curvecast/client/formats/pack_assets.h"
#include "curvecast/client/formats/text.h"
#include "curvecast/client/formats/waypoints.h"
#include "curvecast/core/world/name.h"
#include "curvecast/core/world/sync/pack.h"

namespace curvecast {
namespace {

using Path = std::filesystem::path;

Result<std::string> ReadBytes(const Path& path) {
  const auto failure = [] {
    const int error = errno;
    return Fail(error == ENOENT ? ErrorCode::kNotFound : ErrorCode::kInvalidArgument,
                "cannot be read: {}", std::generic_category().message(error));
  };
  const auto close = [](std::FILE* file) { std::fclose(file); };
  const std::unique_ptr<std::FILE, decltype(close)> file(std::fopen(path.c_str(), "rb"), close);
  if (!file) return failure();
  std::string bytes;
  char block[1 << 16];
  while (const size_t size = std::fread(block, 1, sizeof block, file.get())) {
    bytes.append(block, size);
  }
  if (std::ferror(file.get()) != 0) return failure();
  return bytes;
}

bool IsJson(std::string_view text, const Path& path) {
  if (Lower(path.extension().string()) == ".json") return true;
  JsonScanner scanner(text);
  if (scanner.token().Is('[')) scanner.Advance();
  return scanner.token().Is('{');
}

// Picks the reader for a text file. Assets may come back without names.
Result<Imported> ReadText(std::string_view text, const Path& path, const ImportOptions& options) {
  if (Trim(text).empty()) return InvalidArgument("line 1: the file is empty");
  if (Trim(text).starts_with('<')) {
    return InvalidArgument("line 1: this is XML or HTML, not asset JSON or waypoint CSV");
  }
  if (!IsJson(text, path)) return ReadWaypoints(text, options);
  Result<Imported> imported = ReadAssetJson(text);
  if (imported && (options.closed || !options.columns.empty())) {
    imported->notes.emplace_back("--closed and --columns are for CSV, and do not change this file");
  }
  if (imported && imported->assets.size() == 1 && imported->assets[0].name().empty() &&
      options.name.empty()) {
    imported->notes.emplace_back("the asset has no name, so it takes the file's");
  }
  return imported;
}

Result<> NameAssets(Imported& imported, const Path& path, const ImportOptions& options) {
  const size_t count = imported.assets.size();
  if (count > 1 && !options.name.empty()) {
    return InvalidArgument("--name is for one asset, but the file has {}; use --prefix", count);
  }
  for (size_t i = 0; i < count; ++i) {
    v1::Asset& asset = imported.assets[i];
    if (!options.name.empty()) asset.set_name(options.name);
    if (asset.name().empty() && count == 1) asset.set_name(AsUtf8(path.stem().string()));
    if (!asset.name().empty()) asset.set_name(JoinName(options.prefix, asset.name()));
    if (const Result<> valid = CheckName(asset.name()); !valid) {
      const int line = imported.lines[i];
      return Forward(valid, line > 0 ? fmt::format("line {}: name", line) : "name");
    }
    if (asset.source().empty()) asset.set_source(AsUtf8(path.filename().string()));
  }
  return {};
}

Result<Imported> ImportText(std::string_view bytes, const Path& path,
                            const ImportOptions& options) {
  std::vector<std::string> decoding_notes;
  const Result<std::string> text = DecodeText(bytes, decoding_notes);
  if (!text) return Forward(text);
  Result<Imported> imported = ReadText(*text, path, options);
  if (!imported) return imported;
  if (const Result<> named = NameAssets(*imported, path, options); !named) return Forward(named);
  imported->notes.insert(imported->notes.begin(), decoding_notes.begin(), decoding_notes.end());
  return imported;
}

}  // namespace

Result<Imported> ImportFile(const Path& path, const ImportOptions& options) {
  const Result<std::string> bytes = ReadBytes(path);
  if (!bytes) return Forward(bytes, path.string());
  return ImportBytes(*bytes, path, options);
}

Result<Imported> ImportBytes(std::string_view bytes, const Path& path,
                             const ImportOptions& options) {
  Result<Imported> imported =
      LooksLikePack(bytes) ? ReadPackAssets(bytes, options) : ImportText(bytes, path, options);
  if (!imported) return Forward(imported, path.string());
  std::vector<std::string>& notes = imported->notes;
  if (imported->assets.empty()) notes.emplace_back("the file has no assets");
  for (std::string& note : notes) note = fmt::format("{}: {}", path.string(), note);
  return imported;
}

}  // namespace curvecast
