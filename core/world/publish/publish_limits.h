#pragma once

#include <cstddef>

// What a server takes in a publish, unless its flags say otherwise.
namespace curvecast {

// As AssetSize counts them.
inline constexpr size_t kDefaultPointsPerAsset = 1'000'000;
inline constexpr size_t kDefaultKeysPerAsset = 1'000'000;

inline constexpr size_t kDefaultAssetsPerCall = 1'000'000;
inline constexpr size_t kDefaultPublishBytes = size_t{64} << 20;

}  // namespace curvecast
