#pragma once

#include <span>

#include "curvecast/core/tracks/internal/track_cursor.h"
#include "curvecast/core/world/assets/compiled_asset.h"
#include "curvecast/core/world/revisions/target.h"

namespace curvecast::c {

// The quickest ways to an asset's value at a distance or a time, chosen once for its kind and
// dimensions. All are null for an asset that has no axis.
struct ValueSampler {
  [[nodiscard]] static ValueSampler For(const Target& target);

  void (*one)(const CompiledAsset& asset, double at, double* value) = nullptr;
  void (*many)(const CompiledAsset& asset, std::span<const double> at, double* values) = nullptr;
  // As `one`, for a time near the last. Null unless it is a track, which has the cursor to itself.
  void (*next)(const CompiledAsset& asset, double at, internal::TrackCursor& cursor,
               double* value) = nullptr;
};

// Calls `function(T{})` for the point type with these dimensions, which are 1 to 4.
template <typename Function>
auto WithDimensions(int dimensions, Function function) {
  if (dimensions == 1) return function(0.0);
  if (dimensions == 2) return function(Vec2{});
  if (dimensions == 3) return function(Vec3{});
  return function(Vec4{});
}

}  // namespace curvecast::c
