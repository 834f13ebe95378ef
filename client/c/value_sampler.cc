#include "curvecast/client/c/value_sampler.h"

#include <algorithm>

#include "curvecast/core/internal/parts.h"
#include "curvecast/core/internal/small_code.h"
#include "curvecast/core/world/assets/spline_asset.h"
#include "curvecast/core/world/assets/track_asset.h"

namespace curvecast::c {
namespace {

template <BuiltInPoint T>
constexpr ValueSampler kSplineSampler = {
    [](const CompiledAsset& asset, double at, double* value) {
      *reinterpret_cast<T*>(value) =
          static_cast<const SplineAsset<T>&>(asset).spline().AtDistance(at);
    },
    [](const CompiledAsset& asset, std::span<const double> at, double* values) {
      static_cast<const SplineAsset<T>&>(asset).spline().AtDistance(
          at, {reinterpret_cast<T*>(values), at.size()});
    }};

template <BuiltInPoint T>
void SampleTrack(const CompiledAsset& asset, double at, double* value) {
  *reinterpret_cast<T*>(value) = static_cast<const TrackAsset<T>&>(asset).track().At(at);
}

// Apart, so that the usual case needs no stack frame.
template <BuiltInPoint T>
[[gnu::noinline]] void AimAt(const CompiledAsset& asset, double at, internal::TrackCursor& cursor,
                             double* value) {
  *reinterpret_cast<T*>(value) =
      internal::Parts::SampleAndAim(static_cast<const TrackAsset<T>&>(asset).track(), at, cursor);
}

template <BuiltInPoint T>
constexpr ValueSampler kTrackSampler = {
    SampleTrack<T>,
    [](const CompiledAsset& asset, std::span<const double> at, double* values) {
      static_cast<const TrackAsset<T>&>(asset).track().At(
          at, {reinterpret_cast<T*>(values), at.size()});
    },
    [](const CompiledAsset& asset, double at, [[maybe_unused]] internal::TrackCursor& cursor,
       double* value) {
      // Beside a call from JavaScript a cursor saves little, and each type's is more to download.
      if constexpr (internal::kSmallCode && kDimensions<T> != 3) {
        SampleTrack<T>(asset, at, value);
      } else if (!cursor.Sample(at, *reinterpret_cast<T*>(value))) {
        AimAt<T>(asset, at, cursor, value);
      }
    }};

void ReadValues(const CompiledAsset& asset, std::span<const double> at, double* values) {
  const int dimensions = asset.dimensions();
  for (const double time_ms : at)
    values = std::copy_n(asset.timed()->Read(time_ms).position.at.begin(), dimensions, values);
}

constexpr ValueSampler kTimedSampler = {[](const CompiledAsset& asset, double at, double* value) {
                                          ReadValues(asset, {&at, 1}, value);
                                        },
                                        ReadValues};

}  // namespace

ValueSampler ValueSampler::For(const Target& target) {
  return WithDimensions(target.asset->dimensions(), [&]<typename T>(T) {
    if (target.asset->as_path() != nullptr) return kSplineSampler<T>;
    if (target.spec->has_track()) return kTrackSampler<T>;
    return target.asset->timed() != nullptr ? kTimedSampler : ValueSampler();
  });
}

}  // namespace curvecast::c
