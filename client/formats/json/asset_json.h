#pragma once

#include <span>
#include <string>
#include <string_view>

#include "curvecast/client/formats/import.h"
#include "curvecast/client/formats/json/message_json.h"

namespace curvecast {

// Reads UTF-8 `text` as a v1::AssetFile, a bare list of assets or one bare asset, by the rules of
// ReadMessageJson. An error also names the asset.
[[nodiscard]] Result<Imported> ReadAssetJson(std::string_view text);

// An asset file that holds `assets`, with a point, key or frame on each line. The text is stable,
// so it suits version control, and reads back to the same messages.
[[nodiscard]] std::string WriteAssetJson(std::span<const v1::Asset> assets);

}  // namespace curvecast
