// A dense even bake, span by span. Its distances are known in advance, so nothing is looked up or
// tested for each point, and the divisions and the writes to memory hide behind the polynomials.

// The loop waits on long chains of arithmetic, which GCC interleaves only when told to.
#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC optimize("schedule-insns", "sched-pressure", "fp-contract=off", "no-tree-vectorize")
#endif

#include <algorithm>
#include <cstring>

#include "curvecast/core/curves/internal/batch.h"
#include "curvecast/core/math/even_step.h"
#include "curvecast/core/math/internal/highway_targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "curvecast/core/curves/internal/batch_bake.cc"
#include <hwy/foreach_target.h>
// These two must follow foreach_target.h.
#include <hwy/highway.h>

#include "curvecast/core/curves/internal/batch-inl.h"

HWY_BEFORE_NAMESPACE();
namespace curvecast::internal::HWY_NAMESPACE {
namespace {

constexpr size_t kLanes = SharedRow::kLanes;

// EvenStep between its ends. The distance never falls as the index rises.
struct Steps {
  double from;
  double width;
  double count;

  [[nodiscard]] HWY_INLINE double DistanceOf(double index) const {
    return from + width * index / count;
  }
  [[nodiscard]] HWY_INLINE hn::Vec<SharedRow::Tag> DistancesOf(
      hn::Vec<SharedRow::Tag> index) const {
    const auto offset = hn::Div(hn::Mul(hn::Set(kWide, width), index), hn::Set(kWide, count));
    return hn::Add(hn::Set(kWide, from), offset);
  }

  // How many from `first` on surely come before the distance `end`, as `first` does. At most
  // `most`.
  [[nodiscard]] HWY_INLINE size_t CountBefore(double end, double first, double most) const {
    const double estimate = (end - from) / width * count - first;
    auto more = static_cast<int64_t>(std::clamp(estimate, 0.0, most - 1));
    while (DistanceOf(first + static_cast<double>(more)) >= end) more /= 2;
    return more + 1;
  }
};

// Whether rounding could take a span's `t` to an end of its segment. It rises, and errs by far
// less.
HWY_INLINE bool NearsAnEnd(const ArcTable::Span& span) {
  constexpr double kMargin = 1e-6;
  return !(span.t_of_share[0] > kMargin && Evaluate(span.t_of_share, 1) < 1 - kMargin);
}

// Bakes `size` points of one span, and scribbles on the rest of the last vector. Returns false if
// any falls on an end of the segment, which must be copied and not computed.
template <bool kNearsAnEnd, typename T>
HWY_INLINE bool BakeRun(const Steps steps, const ArcTable::Span span, const T* terms, double first,
                        size_t size, T* out) {
  // Copies cannot change under the stores.
  double row[kTermsPerSegment * kDimensions<T>];
  std::memcpy(row, terms, sizeof(row));
  const auto last = hn::Set(kWide, first + static_cast<double>(size - 1));
  auto index = hn::Iota(kWide, first);
  const auto next_distances = [&]() HWY_ATTR {
    const auto distances = steps.DistancesOf(kNearsAnEnd ? hn::Min(index, last) : index);
    index = hn::Add(index, hn::Set(kWide, static_cast<double>(kLanes)));
    return distances;
  };

  // Each stage is a vector ahead of the next, since one chain through all three is too long for the
  // processor to overlap with the one after it.
  auto t = RoughTAtDistance(SharedRow{RowOf(span)}, next_distances());
  auto distances = next_distances();
  auto least = t;
  auto most = t;
  for (size_t i = 0; i < size; i += kLanes) {
    const auto next_t = RoughTAtDistance(SharedRow{RowOf(span)}, distances);
    distances = next_distances();
    StorePositions<kDimensions<T>>(SharedRow{row}, t, reinterpret_cast<double*>(out + i));
    least = hn::Min(least, t);
    most = hn::Max(most, t);
    t = next_t;
  }
  return !kNearsAnEnd || hn::AllTrue(kWide, hn::And(hn::Gt(least, hn::Zero(kWide)),
                                                    hn::Lt(most, hn::Set(kWide, 1.0))));
}

// `out` has room for `size` points and a vector more.
template <typename T>
size_t BakeRuns(const ArcTable& table, const T* terms, const Steps& steps, uint64_t first,
                size_t size, T* out) {
  size_t done = 0;
  while (done < size) {
    const auto index = static_cast<double>(first + done);
    const double distance = steps.DistanceOf(index);
    if (!table.IsInside(distance)) break;
    const uint32_t span = table.FindSpan(distance);
    const double end = std::min(table.spans()[span + 1].start, table.length());
    const size_t run = steps.CountBefore(end, index, static_cast<double>(size - done));
    const T* own_terms = terms + kTermsPerSegment * table.SegmentOfSpan(span);
    const ArcTable::Span& own = table.spans()[span];
    if (!(NearsAnEnd(own) ? BakeRun<true>(steps, own, own_terms, index, run, out + done)
                          : BakeRun<false>(steps, own, own_terms, index, run, out + done))) {
      for (size_t i = 0; i < run; ++i) {
        const Place place = table.PlaceAtDistance(steps.DistanceOf(index + static_cast<double>(i)));
        out[done + i] = PositionFromTerms(own_terms, place.t);
      }
    }
    done += run;
  }
  return done;
}

// Highway 1.0 cannot dispatch to a template, so the type travels as its number of dimensions.
size_t BakeAnyType(int dimensions, const ArcTable& table, const void* terms, double from, double to,
                   uint64_t count, uint64_t first, size_t room, void* out) {
  // With one lane it would gain nothing for its size.
  if (kLanes == 1 || count > kExactCount || first == 0 || first >= count || room <= kLanes)
    return 0;
  const size_t size = std::min<uint64_t>(room - kLanes, count - 1 - first);
  const Steps steps{from, to - from, static_cast<double>(count - 1)};
  const auto bake = [&]<typename T>(T* typed_out) {
    return BakeRuns(table, static_cast<const T*>(terms), steps, first, size, typed_out);
  };
  if (dimensions == 1) return bake(static_cast<double*>(out));
  if (dimensions == 2) return bake(static_cast<Vec2*>(out));
  if (dimensions == 3) return bake(static_cast<Vec3*>(out));
  return bake(static_cast<Vec4*>(out));
}

}  // namespace
}  // namespace curvecast::internal::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace curvecast::internal {

HWY_EXPORT(BakeAnyType);

template <BuiltInPoint T>
size_t BakeLeading(const ArcTable& table, const T* terms, double from, double to, uint64_t count,
                   uint64_t first, std::span<T> out) {
  // With fewer points to a segment, setting up each of its dozen spans costs more than it saves.
  constexpr double kDense = 256;
  const double width = to - from;
  const double mean_segment = table.length() / table.segment_count();
  const bool suits = width > 0 && width <= kWidestPlainRange &&
                     width / static_cast<double>(count) * kDense <= mean_segment;
  if (!suits) return 0;
  return HWY_DYNAMIC_DISPATCH(BakeAnyType)(kDimensions<T>, table, terms, from, to, count, first,
                                           out.size(), out.data());
}

template size_t BakeLeading(const ArcTable&, const double*, double, double, uint64_t, uint64_t,
                            std::span<double>);
template size_t BakeLeading(const ArcTable&, const Vec2*, double, double, uint64_t, uint64_t,
                            std::span<Vec2>);
template size_t BakeLeading(const ArcTable&, const Vec3*, double, double, uint64_t, uint64_t,
                            std::span<Vec3>);
template size_t BakeLeading(const ArcTable&, const Vec4*, double, double, uint64_t, uint64_t,
                            std::span<Vec4>);

}  // namespace curvecast::internal
#endif
