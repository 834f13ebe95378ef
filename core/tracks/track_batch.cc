// Track's batches on Highway. Times are folded and put into buckets a vector at a time. Each value
// then takes one vector across its axes, which needs plain loads where a vector across queries
// would need a slow gather for each coefficient.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>

#include "curvecast/core/tracks/track.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "curvecast/core/tracks/track_batch.cc"
#include <hwy/foreach_target.h>
// These two must follow foreach_target.h.
#include <hwy/highway.h>

#include "curvecast/core/tracks/wrap-inl.h"

HWY_BEFORE_NAMESPACE();
namespace curvecast::HWY_NAMESPACE {
namespace {

using internal::Piece;

// Queries that are folded at a time: a whole number of vectors on any target.
constexpr std::size_t kBlock = 64;

template <BuiltInPoint T>
HWY_INLINE const double* Axes(const T& point) {
  return reinterpret_cast<const double*>(&point);
}

// Piece::At. A Vec3 may be written as four numbers, of which the next value overwrites the last.
template <BuiltInPoint T>
HWY_INLINE void Evaluate(const Piece<T>& piece, double time_ms, T* out) {
  constexpr std::size_t kAxes = kDimensions<T>;
  const hn::CappedTag<double, kAxes == 3 ? 4 : kAxes> d;
  const double fraction = piece.Fraction(time_ms);
  const auto fractions = hn::Set(d, fraction);
  const auto on_key = hn::Eq(fractions, hn::Zero(d));
  auto progress = fractions;
  if (HWY_UNLIKELY(piece.interp == Interp::kEased)) {
    progress = hn::Set(d, Eased(piece.ease, fraction));
  }
  for (std::size_t axis = 0; axis < kAxes; axis += hn::Lanes(d)) {
    auto change = hn::LoadU(d, Axes(piece.linear) + axis);
    if (piece.interp == Interp::kCubic) {
      const auto cubic = hn::Mul(hn::LoadU(d, Axes(piece.cubic) + axis), progress);
      const auto quadratic = hn::Add(hn::LoadU(d, Axes(piece.quadratic) + axis), cubic);
      change = hn::Add(change, hn::Mul(quadratic, progress));
    }
    const auto value = hn::LoadU(d, Axes(piece.value) + axis);
    const auto moved = hn::Add(value, hn::Mul(change, progress));
    hn::StoreU(hn::IfThenElse(on_key, value, moved), d, reinterpret_cast<double*>(out) + axis);
  }
}

template <BuiltInPoint T>
std::size_t Sample(std::span<const Piece<T>> pieces, BucketIndex::View index, Wrap wrap,
                   std::span<const double> times_ms, T* values) {
  const hn::CappedTag<double, kBlock> d;
  const hn::Rebind<std::int32_t, decltype(d)> d_bucket;
  const Folder folder(wrap, pieces.front().start_ms, pieces.back().start_ms);
  HWY_ALIGN double folded_ms[kBlock];
  HWY_ALIGN std::int32_t buckets[kBlock];

  // Leave at least one value, so that there is always a next one to spill into.
  const std::size_t count = (times_ms.size() - 1) / hn::Lanes(d) * hn::Lanes(d);
  for (std::size_t first = 0; first < count; first += kBlock) {
    const std::size_t block = std::min(kBlock, count - first);
    for (std::size_t i = 0; i < block; i += hn::Lanes(d)) {
      const auto folded = folder.Fold(d, &times_ms[first + i]);
      const auto offset = hn::Sub(folded, hn::Set(d, index.origin));
      const auto bucket = hn::Mul(offset, hn::Set(d, index.buckets_per_unit));
      hn::Store(folded, d, folded_ms + i);
      hn::Store(hn::DemoteTo(d_bucket, bucket), d_bucket, buckets + i);
    }
    for (std::size_t i = 0; i < block; ++i) {
      const Piece<T>& piece = pieces[index.FindInBucket(folded_ms[i], buckets[i])];
      Evaluate(piece, folded_ms[i], values + first + i);
    }
  }
  return count;
}

// Highway 1.0 cannot dispatch to a template, so the type travels as its number of dimensions.
std::size_t SampleAnyType(int dimensions, const void* pieces, std::size_t piece_count,
                          const BucketIndex& index, Wrap wrap, std::span<const double> times_ms,
                          void* values) {
  const auto sample = [&]<typename T>(T* typed_values) {
    const std::span typed_pieces(static_cast<const Piece<T>*>(pieces), piece_count);
    return Sample<T>(typed_pieces, index.view(), wrap, times_ms, typed_values);
  };
  if (dimensions == 1) return sample(static_cast<double*>(values));
  if (dimensions == 2) return sample(static_cast<Vec2*>(values));
  if (dimensions == 3) return sample(static_cast<Vec3*>(values));
  return sample(static_cast<Vec4*>(values));
}

}  // namespace
}  // namespace curvecast::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace curvecast {

HWY_EXPORT(SampleAnyType);

namespace internal {

template <BuiltInPoint T>
std::size_t SampleLeading(std::span<const Piece<T>> pieces, const BucketIndex& index, Wrap wrap,
                          std::span<const double> times_ms, T* values) {
  // For so few, setting up costs more than it saves.
  if (times_ms.size() < 8) return 0;
  return HWY_DYNAMIC_DISPATCH(SampleAnyType)(kDimensions<T>, pieces.data(), pieces.size(), index,
                                             wrap, times_ms, values);
}

template std::size_t SampleLeading(std::span<const Piece<double>>, const BucketIndex&, Wrap,
                                   std::span<const double>, double*);
template std::size_t SampleLeading(std::span<const Piece<Vec2>>, const BucketIndex&, Wrap,
                                   std::span<const double>, Vec2*);
template std::size_t SampleLeading(std::span<const Piece<Vec3>>, const BucketIndex&, Wrap,
                                   std::span<const double>, Vec3*);
template std::size_t SampleLeading(std::span<const Piece<Vec4>>, const BucketIndex&, Wrap,
                                   std::span<const double>, Vec4*);

}  // namespace internal
}  // namespace curvecast
#endif
