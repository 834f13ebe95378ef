#include "curvecast/core/curves/internal/batch.h"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "curvecast/core/math/even_step.h"
#include "curvecast/core/math/internal/highway_targets.h"

// Highway compiles this file again for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "curvecast/core/curves/internal/batch.cc"
#include <hwy/foreach_target.h>
// These two must follow foreach_target.h.
#include <hwy/highway.h>

#include "curvecast/core/curves/internal/batch-inl.h"

HWY_BEFORE_NAMESPACE();
namespace curvecast::internal::HWY_NAMESPACE {

// Gives each lane the numbers of its own row, by loading pairs and interleaving them.
struct OwnRows {
  using Tag = hn::CappedTag<double, 4>;
  static constexpr size_t kLanes = hn::MaxLanes(Tag());

  const double* const* rows;

#if HWY_TARGET == HWY_SCALAR
  [[nodiscard]] HWY_INLINE LanePair<hn::Vec<Tag>> Columns(size_t column) const {
    return SharedRow{rows[0]}.Columns(column);
  }
#else
  [[nodiscard]] HWY_INLINE LanePair<hn::Vec<Tag>> Columns(size_t column) const {
    const auto even = Pairs(Tag(), 0, column);
    const auto odd = Pairs(Tag(), 1, column);
    return {hn::InterleaveLower(Tag(), even, odd), hn::InterleaveUpper(Tag(), even, odd)};
  }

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

constexpr OwnRows::Tag kNarrow;
// A block is worked in steps that suit both widths.
constexpr size_t kStep = SharedRow::kLanes;

template <typename Tag>
HWY_INLINE hn::Mask<Tag> Between(Tag tag, hn::Vec<Tag> values, double low, double high) {
  return hn::And(hn::Gt(values, hn::Set(tag, low)), hn::Lt(values, hn::Set(tag, high)));
}

template <typename Rows, typename Lanes>
HWY_INLINE Lanes TAtDistance(const Rows& spans, Lanes distance) {
  const typename Rows::Tag tag;
  return hn::Min(hn::Max(RoughTAtDistance(spans, distance), hn::Zero(tag)), hn::Set(tag, 1.0));
}

HWY_INLINE void Put(Place place, size_t i, PlaceBlock& places) {
  places.segment[i] = place.segment;
  places.t[i] = place.t;
}

// Distances that come in order stay in one span for a while, and need one look-up for all. Places
// them from `i` on, a vector at a time, and returns where it stopped.
size_t PlaceRun(const ArcTable& table, std::span<const double> distances, size_t i,
                PlaceBlock& places) {
  if (!table.IsInside(distances[i])) return i;
  const uint32_t index = table.FindSpan(distances[i]);
  // A copy cannot change under the stores, so the compiler keeps it in registers.
  const ArcTable::Span span = table.spans()[index];
  const double end = table.spans()[index + 1].start;
  const hn::Rebind<int32_t, SharedRow::Tag> int_tag;
  const auto segment = hn::Set(int_tag, table.SegmentOfSpan(index));
  for (; i + kStep <= distances.size(); i += kStep) {
    const auto distance = hn::LoadU(kWide, &distances[i]);
    if (!hn::AllTrue(kWide, Between(kWide, distance, span.start, end))) break;
    hn::Store(TAtDistance(SharedRow{RowOf(span)}, distance), kWide, &places.t[i]);
    hn::Store(segment, int_tag, &places.segment[i]);
  }
  return i;
}

// Places distances in any order, from `first` to `end`, a whole number of vectors.
void PlaceScattered(const ArcTable& table, const double* distances, size_t first, size_t end,
                    PlaceBlock& places) {
  const double* rows[kBlockSize];
  bool any_outside = false;
  for (size_t i = first; i < end; ++i) {
    if (HWY_LIKELY(table.IsInside(distances[i]))) {
      const uint32_t index = table.FindSpan(distances[i]);
      rows[i] = RowOf(table.spans()[index]);
      places.segment[i] = table.SegmentOfSpan(index);
    } else {
      rows[i] = RowOf(table.spans()[0]);
      any_outside = true;
    }
  }
  for (size_t i = first; i < end; i += OwnRows::kLanes) {
    hn::Store(TAtDistance(OwnRows{&rows[i]}, hn::LoadU(kNarrow, &distances[i])), kNarrow,
              &places.t[i]);
  }
  for (size_t i = first; any_outside && i < end; ++i) {
    if (!table.IsInside(distances[i])) Put(table.PlaceAtDistance(distances[i]), i, places);
  }
}

void PlacesAtDistance(const ArcTable& table, std::span<const double> distances,
                      PlaceBlock& places) {
  // How many to take for scattered when they do not begin with a run.
  constexpr size_t kScattered = 64;
  places.size = distances.size();
  const size_t whole = places.size - places.size % kStep;
  size_t i = 0;
  while (i < whole) {
    const size_t run_end = PlaceRun(table, distances, i, places);
    const bool in_order = run_end - i > 1;
    const size_t end = std::min(whole, run_end + (in_order ? kStep : kScattered));
    PlaceScattered(table, distances.data(), run_end, end, places);
    i = end;
  }
  for (; i < places.size; ++i) Put(table.PlaceAtDistance(distances[i]), i, places);
}

void PlacesOnRoute(const LegTable& legs, std::span<const double> distances, size_t* stretches,
                   PlaceBlock& places) {
  places.size = distances.size();
  const size_t whole = places.size - places.size % kStep;
  const double* rows[kBlockSize];
  // The distances along the legs' splines. 0 for one that is left to scalar code.
  double on[kBlockSize];
  const LegTable::Slope* const slopes = legs.slopes().data();
  const double length = legs.length();
  bool any_left = whole < places.size;
  for (size_t i = 0; i < whole; ++i) {
    const double distance = distances[i];
    if (HWY_LIKELY(distance > 0 && distance < length)) {
      const size_t stretch = legs.StretchAt(distance);
      stretches[i] = stretch;
      on[i] = slopes[stretch].At(distance);
    } else {
      stretches[i] = 0;
      on[i] = 0;
    }
  }
  for (size_t i = 0; i < whole; ++i) {
    const ArcTable::View& table = slopes[stretches[i]].arc;
    if (HWY_LIKELY(table.IsInside(on[i]))) {
      const uint32_t index = table.FindSpan(on[i]);
      rows[i] = RowOf(table.spans[index]);
      places.segment[i] = table.span_segments[index];
    } else {
      rows[i] = RowOf(table.spans[0]);
      on[i] = 0;
      any_left = true;
    }
  }
  for (size_t i = 0; i < whole; i += OwnRows::kLanes) {
    hn::Store(TAtDistance(OwnRows{&rows[i]}, hn::LoadU(kNarrow, &on[i])), kNarrow, &places.t[i]);
  }
  for (size_t i = 0; any_left && i < places.size; ++i) {
    if (HWY_LIKELY(i < whole && on[i] != 0)) continue;
    const LegTable::Spot spot = legs.RoughSpotAtDistance(distances[i]);
    stretches[i] = spot.stretch;
    Put(spot.place, i, places);
  }
}

template <typename T>
HWY_INLINE void Positions(const T* terms, const PlaceBlock& places, T* out) {
  constexpr int kAxes = kDimensions<T>;
  const int* segments = places.segment.data();
  const size_t whole = places.size - places.size % kStep;
  const auto terms_of = [&](size_t i) { return terms + kTermsPerSegment * segments[i]; };
  const auto numbers_of = [&](size_t i) { return reinterpret_cast<double*>(out + i); };

  bool any_end = false;
  if (whole > 0 && std::memcmp(segments, segments + 1, (whole - 1) * sizeof(int)) == 0) {
    double row[kTermsPerSegment * kAxes];
    std::memcpy(row, terms_of(0), sizeof(row));
    for (size_t i = 0; i < whole; i += kStep) {
      const auto t = hn::Load(kWide, &places.t[i]);
      any_end |= !hn::AllTrue(kWide, Between(kWide, t, 0, 1));
      StorePositions<kAxes>(SharedRow{row}, t, numbers_of(i));
    }
  } else {
    for (size_t i = 0; i < whole; i += OwnRows::kLanes) {
      const double* rows[OwnRows::kLanes];
      HWY_UNROLL(4)
      for (size_t lane = 0; lane < OwnRows::kLanes; ++lane) {
        rows[lane] = reinterpret_cast<const double*>(terms_of(i + lane));
      }
      const auto t = hn::Load(kNarrow, &places.t[i]);
      any_end |= !hn::AllTrue(kNarrow, Between(kNarrow, t, 0, 1));
      StorePositions<kAxes>(OwnRows{rows}, t, numbers_of(i));
    }
  }

  // The ends of a segment are copied, not computed. They and the last few are left to scalar code.
  for (size_t i = any_end ? 0 : whole; i < places.size; ++i) {
    const double t = places.t[i];
    if (i >= whole || t == 0 || t == 1) out[i] = PositionFromTerms(terms_of(i), t);
  }
}

template <typename T>
HWY_INLINE void PositionsFromRowsOf(const double* const* rows, const PlaceBlock& places,
                                    double* out) {
  constexpr int kAxes = kDimensions<T>;
  const size_t whole = places.size - places.size % kStep;
  bool any_end = false;
  for (size_t i = 0; i < whole; i += OwnRows::kLanes) {
    const auto t = hn::Load(kNarrow, &places.t[i]);
    any_end |= !hn::AllTrue(kNarrow, Between(kNarrow, t, 0, 1));
    StorePositions<kAxes>(OwnRows{rows + i}, t, out + i * kAxes);
  }
  for (size_t i = any_end ? 0 : whole; i < places.size; ++i) {
    const double t = places.t[i];
    if (i < whole && t != 0 && t != 1) continue;
    reinterpret_cast<T*>(out)[i] = PositionFromTerms(reinterpret_cast<const T*>(rows[i]), t);
  }
}

void PositionsFromRows(int dimensions, const double* const* rows, const PlaceBlock& places,
                       double* out) {
  if (dimensions == 1) PositionsFromRowsOf<double>(rows, places, out);
  if (dimensions == 2) PositionsFromRowsOf<Vec2>(rows, places, out);
  if (dimensions == 3) PositionsFromRowsOf<Vec3>(rows, places, out);
  if (dimensions == 4) PositionsFromRowsOf<Vec4>(rows, places, out);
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
  const bool between_ends = first > 0 && first < count && out.size() < count - first;
  size_t i = 0;
  if (between_ends && count <= kExactCount && std::abs(to - from) <= kWidestPlainRange) {
    const auto steps = hn::Set(kWide, static_cast<double>(count - 1));
    auto index = hn::Iota(kWide, static_cast<double>(first));
    for (; i + kStep <= out.size(); i += kStep) {
      const auto offset = hn::Div(hn::Mul(hn::Set(kWide, to - from), index), steps);
      hn::StoreU(hn::Add(hn::Set(kWide, from), offset), kWide, &out[i]);
      index = hn::Add(index, hn::Set(kWide, static_cast<double>(kStep)));
    }
  }
  for (; i < out.size(); ++i) out[i] = EvenStep(from, to, count, first + i);
}

}  // namespace curvecast::internal::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace curvecast::internal {

HWY_EXPORT(EvenSteps);
HWY_EXPORT(PlacesAtDistance);
HWY_EXPORT(PlacesOnRoute);
HWY_EXPORT(PositionsFromRows);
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

void FindPlacesOnRoute(const LegTable& legs, std::span<const double> distances, size_t* stretches,
                       PlaceBlock& places) {
  HWY_DYNAMIC_DISPATCH(PlacesOnRoute)(legs, distances, stretches, places);
}

void FillPositionsFromRows(int dimensions, const double* const* rows, const PlaceBlock& places,
                           double* out) {
  HWY_DYNAMIC_DISPATCH(PositionsFromRows)(dimensions, rows, places, out);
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

}  // namespace curvecast::internal
#endif
