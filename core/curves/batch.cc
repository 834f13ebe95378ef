#include "curvecast/core/curves/batch.h"

#include <cmath>

#include "curvecast/core/math/even_step.h"

// The code below needs to know the number of lanes when it is compiled.
#define HWY_DISABLED_TARGETS (HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV)
// Highway compiles this file again for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "curvecast/core/curves/batch.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace curvecast::curve_detail::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

// Lanes are filled from scattered rows, and beyond four that costs more than it gains.
using Tag = hn::CappedTag<double, 4>;
using Lanes = hn::Vec<Tag>;
constexpr Tag kTag;
constexpr size_t kLanes = hn::MaxLanes(kTag);

struct LanePair {
  Lanes first, second;
};

// Gives every lane the numbers of one row.
struct SharedRow {
  const double* row;

  [[nodiscard]] HWY_INLINE LanePair Columns(size_t column) const {
    return {hn::Set(kTag, row[column]), hn::Set(kTag, row[column + 1])};
  }
};

// Gives each lane the numbers of its own row. Loading pairs and interleaving them is much faster
// than the gather instructions.
struct OwnRows {
  const double* rows[kLanes];

  [[nodiscard]] HWY_INLINE LanePair Columns(size_t column) const {
#if HWY_TARGET == HWY_SCALAR
    return SharedRow{rows[0]}.Columns(column);
#else
    const Lanes even = Pairs(kTag, 0, column);
    const Lanes odd = Pairs(kTag, 1, column);
    return {hn::InterleaveLower(kTag, even, odd), hn::InterleaveUpper(kTag, even, odd)};
#endif
  }

#if HWY_TARGET != HWY_SCALAR
  // Two numbers from every second row.
  template <typename D>
  [[nodiscard]] HWY_INLINE hn::Vec<D> Pairs(D tag, size_t lane, size_t column) const {
    if constexpr (kLanes == 2) {
      return hn::LoadU(tag, rows[lane] + column);
    } else {
      const hn::Half<D> half;
      return hn::Combine(tag, hn::LoadU(half, rows[lane + 2] + column),
                         hn::LoadU(half, rows[lane] + column));
    }
  }
#endif
};

HWY_INLINE bool AllBetween(Lanes values, double low, double high) {
  const auto above = hn::Gt(values, hn::Set(kTag, low));
  return hn::AllTrue(kTag, hn::And(above, hn::Lt(values, hn::Set(kTag, high))));
}

// a + b * x, rounded twice as in the scalar code.
HWY_INLINE Lanes Line(Lanes a, Lanes b, Lanes x) { return hn::Add(a, hn::Mul(b, x)); }
HWY_INLINE Lanes Line(LanePair terms, Lanes x) { return Line(terms.first, terms.second, x); }

// The rows are ArcTable::Span.
template <typename Rows>
HWY_INLINE Lanes TAtDistance(const Rows& spans, Lanes distance) {
  const LanePair start_and_scale = spans.Columns(0);
  const Lanes x = hn::Mul(hn::Sub(distance, start_and_scale.first), start_and_scale.second);
  const Lanes x2 = hn::Mul(x, x);
  const Lanes low = Line(Line(spans.Columns(2), x), Line(spans.Columns(4), x), x2);
  const Lanes high = Line(Line(spans.Columns(6), x), Line(spans.Columns(8), x), x2);
  const Lanes t = Line(low, high, hn::Mul(x2, x2));
  return hn::Min(hn::Max(t, hn::Zero(kTag)), hn::Set(kTag, 1.0));
}

HWY_INLINE const double* RowOf(const ArcTable::Span& span) {
  return reinterpret_cast<const double*>(&span);
}

HWY_INLINE void Put(Place place, size_t i, PlaceBlock& places) {
  places.segment[i] = place.segment;
  places.t[i] = place.t;
}

void PlacesAtDistance(const ArcTable& table, std::span<const double> distances,
                      PlaceBlock& places) {
  const ArcTable::Span* spans = table.spans();
  const double length = table.length();
  const size_t size = distances.size();
  const size_t whole = size - size % kLanes;
  places.size = size;

  size_t i = 0;
  while (i < whole) {
    const Lanes distance = hn::LoadU(kTag, &distances[i]);
    if (HWY_UNLIKELY(!AllBetween(distance, 0, length))) {
      for (const size_t end = i + kLanes; i < end; ++i) {
        Put(table.PlaceAtDistance(distances[i]), i, places);
      }
      continue;
    }

    OwnRows own;
    uint32_t index = 0;
    HWY_UNROLL(4)
    for (size_t lane = 0; lane < kLanes; ++lane) {
      index = table.FindSpan(distances[i + lane]);
      own.rows[lane] = RowOf(spans[index]);
      places.segment[i + lane] = table.SegmentOfSpan(index);
    }
    hn::Store(TAtDistance(own, distance), kTag, &places.t[i]);
    i += kLanes;
    if (own.rows[0] != own.rows[kLanes - 1]) continue;

    // Distances that come in order stay in one span for a while, and need no look-up.
    const SharedRow shared{RowOf(spans[index])};
    const int segment = table.SegmentOfSpan(index);
    for (; i < whole; i += kLanes) {
      const Lanes next = hn::LoadU(kTag, &distances[i]);
      if (!AllBetween(next, spans[index].start, spans[index + 1].start)) break;
      hn::Store(TAtDistance(shared, next), kTag, &places.t[i]);
      HWY_UNROLL(4)
      for (size_t lane = 0; lane < kLanes; ++lane) places.segment[i + lane] = segment;
    }
  }
  for (; i < size; ++i) Put(table.PlaceAtDistance(distances[i]), i, places);
}

// One number of each row. The compiler merges the loads of the two halves of a pair.
template <typename Rows>
HWY_INLINE Lanes Column(const Rows& rows, size_t column) {
  const LanePair pair = rows.Columns(column - column % 2);
  return column % 2 == 0 ? pair.first : pair.second;
}

// The rows are the terms of segments in N dimensions.
template <int N, typename Rows>
HWY_INLINE Lanes Coordinate(const Rows& terms, int axis, Lanes t) {
  const Lanes cubic = Line(Column(terms, 2 * N + axis), Column(terms, 3 * N + axis), t);
  return Line(Column(terms, axis), Line(Column(terms, N + axis), cubic, t), t);
}

template <int N, typename Rows>
HWY_INLINE void StorePositions(const Rows& terms, Lanes t, double* out) {
  const Lanes x = Coordinate<N>(terms, 0, t);
  if constexpr (N == 1) {
    hn::StoreU(x, kTag, out);
  } else if constexpr (N == 2) {
    hn::StoreInterleaved2(x, Coordinate<N>(terms, 1, t), kTag, out);
  } else if constexpr (N == 3) {
    hn::StoreInterleaved3(x, Coordinate<N>(terms, 1, t), Coordinate<N>(terms, 2, t), kTag, out);
  } else {
    hn::StoreInterleaved4(x, Coordinate<N>(terms, 1, t), Coordinate<N>(terms, 2, t),
                          Coordinate<N>(terms, 3, t), kTag, out);
  }
}

template <typename T>
HWY_INLINE void Positions(const T* terms, const PlaceBlock& places, T* out) {
  const auto terms_of = [&](size_t i) { return terms + kTermsPerSegment * places.segment[i]; };
  const size_t size = places.size;
  size_t i = 0;
  for (; i + kLanes <= size; i += kLanes) {
    const Lanes t = hn::Load(kTag, &places.t[i]);
    if (HWY_UNLIKELY(!AllBetween(t, 0, 1))) {
      for (size_t j = i; j < i + kLanes; ++j) out[j] = PositionFromTerms(terms_of(j), places.t[j]);
      continue;
    }
    OwnRows own;
    int differences = 0;
    HWY_UNROLL(4)
    for (size_t lane = 0; lane < kLanes; ++lane) {
      own.rows[lane] = reinterpret_cast<const double*>(terms_of(i + lane));
      differences |= places.segment[i + lane] ^ places.segment[i];
    }
    auto* numbers = reinterpret_cast<double*>(out + i);
    if (differences == 0) {
      StorePositions<kDimensions<T>>(SharedRow{own.rows[0]}, t, numbers);
    } else {
      StorePositions<kDimensions<T>>(own, t, numbers);
    }
  }
  for (; i < size; ++i) out[i] = PositionFromTerms(terms_of(i), places.t[i]);
}

// Highway dispatches to functions, not to templates.
void Positions1(const double* terms, const PlaceBlock& places, double* out) {
  Positions(terms, places, out);
}
void Positions2(const Vec2* terms, const PlaceBlock& places, Vec2* out) {
  Positions(terms, places, out);
}
void Positions3(const Vec3* terms, const PlaceBlock& places, Vec3* out) {
  Positions(terms, places, out);
}
void Positions4(const Vec4* terms, const PlaceBlock& places, Vec4* out) {
  Positions(terms, places, out);
}

void EvenSteps(double from, double to, uint64_t count, uint64_t first, std::span<double> out) {
  // Up to here, a double counts exactly.
  constexpr uint64_t kExactCount = uint64_t{1} << 53;
  const bool between_ends = first > 0 && first < count && out.size() < count - first;
  size_t i = 0;
  if (between_ends && count <= kExactCount && std::abs(to - from) <= kWidestPlainRange) {
    const Lanes steps = hn::Set(kTag, static_cast<double>(count - 1));
    Lanes index = hn::Iota(kTag, static_cast<double>(first));
    for (; i + kLanes <= out.size(); i += kLanes) {
      const Lanes offset = hn::Div(hn::Mul(hn::Set(kTag, to - from), index), steps);
      hn::StoreU(hn::Add(hn::Set(kTag, from), offset), kTag, &out[i]);
      index = hn::Add(index, hn::Set(kTag, static_cast<double>(kLanes)));
    }
  }
  for (; i < out.size(); ++i) out[i] = EvenStep(from, to, count, first + i);
}

}  // namespace curvecast::curve_detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace curvecast::curve_detail {

HWY_EXPORT(EvenSteps);
HWY_EXPORT(PlacesAtDistance);
HWY_EXPORT(Positions1);
HWY_EXPORT(Positions2);
HWY_EXPORT(Positions3);
HWY_EXPORT(Positions4);

void FillEvenSteps(double from, double to, uint64_t count, uint64_t first, std::span<double> out) {
  HWY_DYNAMIC_DISPATCH(EvenSteps)(from, to, count, first, out);
}

void FindPlacesAtU(const ArcTable& table, std::span<const double> u, PlaceBlock& places) {
  const double end = table.segment_count();
  places.size = u.size();
  for (size_t i = 0; i < u.size(); ++i) {
    const bool inside = u[i] > 0 && u[i] < end;
    const int segment = inside ? static_cast<int>(u[i]) : 0;
    const Place place = inside ? Place{segment, u[i] - segment} : table.PlaceAtU(u[i]);
    places.segment[i] = place.segment;
    places.t[i] = place.t;
  }
}

void FindPlacesAtDistance(const ArcTable& table, std::span<const double> distances,
                          PlaceBlock& places) {
  HWY_DYNAMIC_DISPATCH(PlacesAtDistance)(table, distances, places);
}

void FillPositions(const double* terms, const PlaceBlock& places, double* out) {
  HWY_DYNAMIC_DISPATCH(Positions1)(terms, places, out);
}
void FillPositions(const Vec2* terms, const PlaceBlock& places, Vec2* out) {
  HWY_DYNAMIC_DISPATCH(Positions2)(terms, places, out);
}
void FillPositions(const Vec3* terms, const PlaceBlock& places, Vec3* out) {
  HWY_DYNAMIC_DISPATCH(Positions3)(terms, places, out);
}
void FillPositions(const Vec4* terms, const PlaceBlock& places, Vec4* out) {
  HWY_DYNAMIC_DISPATCH(Positions4)(terms, places, out);
}

}  // namespace curvecast::curve_detail
#endif
