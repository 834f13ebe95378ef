#pragma once

// The stages of sampling many places at once, on the processor's best vector instructions. Each
// gives the same bits as its scalar counterpart.

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "curvecast/core/curves/internal/arc_table.h"
#include "curvecast/core/curves/internal/leg_table.h"
#include "curvecast/core/math/internal/pairs.h"

namespace curvecast::internal {

// A batch goes through the stages in blocks that stay in the fastest cache. Short stages let the
// processor overlap the look-ups of many samples.
inline constexpr size_t kBlockSize = 256;

struct PlaceBlock {
  size_t size = 0;
  alignas(64) std::array<double, kBlockSize> t;
  alignas(64) std::array<int, kBlockSize> segment;
};

// A segment of degree 3 or less is stored as four terms: its start, then the factors of t, t^2 and
// t^3. The next segment's start follows, even after the last one.
inline constexpr size_t kTermsPerSegment = 4;

// The position at `t`, on the segment whose terms begin at `terms`. The ends are copied.
template <typename T>
[[gnu::always_inline]] inline T PositionBetweenEnds(const T* terms, double t) {
  return ByPairs<T>([&](auto axes) {
    return axes(terms[0]) + (axes(terms[1]) + (axes(terms[2]) + axes(terms[3]) * t) * t) * t;
  });
}
template <typename T>
inline T PositionFromTerms(const T* terms, double t) {
  if (t == 0) return terms[0];
  if (t == 1) return terms[kTermsPerSegment];
  return PositionBetweenEnds(terms, t);
}

// EvenStep for `first` and the numbers after it.
void FillEvenSteps(double from, double to, uint64_t count, uint64_t first, std::span<double> out);

// ArcTable::PlaceAtU and PlaceAtDistance, for at most kBlockSize numbers.
void FindPlacesAtU(const ArcTable& table, std::span<const double> u, PlaceBlock& places);
void FindPlacesAtDistance(const ArcTable& table, std::span<const double> distances,
                          PlaceBlock& places);

// LegTable::RoughSpotAtDistance, likewise.
void FindPlacesOnRoute(const LegTable& legs, std::span<const double> distances, size_t* stretches,
                       PlaceBlock& places);

// PositionFromTerms for each place, given the terms of all segments.
void FillPositions(const double* terms, const PlaceBlock& places, double* out);
void FillPositions(const Vec2* terms, const PlaceBlock& places, Vec2* out);
void FillPositions(const Vec3* terms, const PlaceBlock& places, Vec3* out);
void FillPositions(const Vec4* terms, const PlaceBlock& places, Vec4* out);

// The same, given the terms of each place's own segment, as points of so many dimensions.
void FillPositionsFromRows(int dimensions, const double* const* rows, const PlaceBlock& places,
                           double* out);

// The positions at the distances of FillEvenSteps, all stages in one pass. That suits only a dense,
// rising bake within the spline's length, so it returns how many it did, which may be none.
template <BuiltInPoint T>
size_t BakeLeading(const ArcTable& table, const T* terms, double from, double to, uint64_t count,
                   uint64_t first, std::span<T> out);

}  // namespace curvecast::internal
