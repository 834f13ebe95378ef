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
};

// Tells XML by its root element and JSON by its top-level keys, even in a file that breaks off
// after them. The ending of `path` counts only where the content does not tell.
[[nodiscard]] TextFormat FormatOf(std::string_view text, const Path& path);

[[nodiscard]] inline bool LooksLikeGlb(std::string_view bytes) { return bytes.starts_with("glTF"); }

}  // namespace curvecast
