#pragma once

#include <string_view>

#include "curvecast/client/formats/import/source_file.h"

namespace curvecast {

enum class TextFormat {
  kAssetJson,  // Also any JSON that is of no other format.
  kTable,      // Also any text that is neither JSON nor XML.
  kGltf,
  kAseprite,
  kPhaser,
  kTiledJson,
  kTiledXml,
  kSvg,
  kOtherXml,
  kGodot,
  kUnity,  // Also any other YAML that says so.
};

// Tells XML by its root element and JSON by its top-level keys, even in a file that breaks off
// after them. The ending of `path` counts only where the content does not tell.
[[nodiscard]] TextFormat FormatOf(std::string_view text, const FilePath& path);

// Fails, saying what to do instead, for a file that people take for one that can be imported, such
// as an editor's own document. Some of these are text in which rows of numbers could be found.
[[nodiscard]] Result<> RefuseLookalikes(std::string_view bytes, const FilePath& path);

[[nodiscard]] inline bool LooksLikeGlb(std::string_view bytes) { return bytes.starts_with("glTF"); }

}  // namespace curvecast
