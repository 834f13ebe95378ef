// Batches of linear and plain cubic tracks, on Highway. Times are folded and put into buckets a
// vector at a time. Times that stay in one piece, as those of a bake do, are then evaluated a
// vector at a time too. Any other takes one vector across its axes, which needs plain loads where a
// vector across queries would need a slow gather for each coefficient.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>

#include "curvecast/core/math/internal/highway_targets.h"
#include "curvecast/core/tracks/track.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "curvecast/core/tracks/internal/track_batch.cc"
#include <hwy/foreach_target.h>
// These two must follow foreach_target.h.
#include <hwy/highway.h>

#include "curvecast/core/tracks/internal/wrap-inl.h"

HWY_BEFORE_NAMESPACE();
namespace curvecast::HWY_NAMESPACE {
namespace {

using internal::Form;
using internal::Piece;

// Queries that are folded at a time: a whole number of vectors on any target.
constexpr std::size_t kBlock = 64;

// ValueAt for a linear or a cubic piece. `spread` makes a vector of a coefficient.
template <typename D, BuiltInPoint T, typename Spread>
HWY_INLINE hn::Vec<D> Polynomial(D d, const Piece<T>& piece, hn::Vec<D> fraction, Spread spread) {
  auto change = spread(d, piece.linear);
  if (piece.form == Form::kCubic) {
    const auto cubic = hn::Mul(spread(d, piece.cubic), fraction);
    const auto quadratic = hn::Add(spread(d, piece.quadratic), cubic);
    change = hn::Add(change, hn::Mul(quadratic, fraction));
  }
  const auto value = spread(d, piece.value);
  const auto moved = hn::Add(value, hn::Mul(change, fraction));
  return hn::IfThenElse(hn::Eq(fraction, hn::Zero(d)), value, moved);
}

// A coefficient's axes, one in each lane.
struct AxesFrom {
  template <typename D, BuiltInPoint T>
  HWY_INLINE hn::Vec<D> operator()(D d, const T& point) const {
    return hn::LoadU(d, reinterpret_cast<const double*>(&point) + axis);
  }
  std::size_t axis;
};

// One axis of a coefficient, in every lane.
struct OneAxis {
  template <typename D, BuiltInPoint T>
  HWY_INLINE hn::Vec<D> operator()(D d, const T& point) const {
    return hn::Set(d, Component(point, axis));
  }
  int axis;
};

// ValueAt. A Vec3 may be written as four numbers, of which the next value overwrites the last.
template <BuiltInPoint T>
HWY_INLINE void SampleOne(const Piece<T>& piece, double time_ms, T* value) {
  constexpr std::size_t kAxes = kDimensions<T>;
  const hn::CappedTag<double, kAxes == 3 ? 4 : kAxes> d;
  const auto fraction = hn::Set(d, piece.Fraction(time_ms));
  for (std::size_t axis = 0; axis < kAxes; axis += hn::Lanes(d)) {
    const auto axes = Polynomial(d, piece, fraction, AxesFrom{axis});
    hn::StoreU(axes, d, reinterpret_cast<double*>(value) + axis);
  }
}

// ValueAt for a vector of times that all lie in one piece.
template <typename D, BuiltInPoint T>
HWY_INLINE void SampleVector(D d, const Piece<T>& piece, hn::Vec<D> times_ms, T* values) {
  const auto elapsed_ms = hn::Sub(times_ms, hn::Set(d, piece.start_ms));
  const auto fraction = hn::Div(elapsed_ms, hn::Set(d, piece.length_ms));
  auto* out = reinterpret_cast<double*>(values);
  const auto x = Polynomial(d, piece, fraction, OneAxis{0});
  if constexpr (kDimensions<T> == 1) {
    hn::StoreU(x, d, out);
  } else {
    const auto y = Polynomial(d, piece, fraction, OneAxis{1});
    if constexpr (kDimensions<T> == 2) {
      hn::StoreInterleaved2(x, y, d, out);
    } else {
      const auto z = Polynomial(d, piece, fraction, OneAxis{2});
      if constexpr (kDimensions<T> == 3) {
        hn::StoreInterleaved3(x, y, z, d, out);
      } else {
        hn::StoreInterleaved4(x, y, z, Polynomial(d, piece, fraction, OneAxis{3}), d, out);
      }
    }
  }
}

// Samples whole vectors of times while they stay in the first one's piece, and returns how many.
template <typename D, BuiltInPoint T>
std::size_t SampleRun(D d, std::span<const Piece<T>> pieces,
                      const internal::BucketIndex::View& index, std::span<const double> times_ms,
                      T* values) {
  // The last key's piece has no end, but times past that must be folded.
  if (!(times_ms.front() >= index.origin && times_ms.front() < pieces.back().start_ms)) return 0;
  const std::size_t key = index.Find(times_ms.front());
  const auto start = hn::Set(d, index.knots[key]);
  const auto end = hn::Set(d, index.knots[key + 1]);
  // A copy cannot change under the stores, so the compiler keeps it in registers.
  const Piece<T> piece = pieces[key];
  std::size_t i = 0;
  for (; i < times_ms.size(); i += hn::Lanes(d)) {
    const auto times = hn::LoadU(d, &times_ms[i]);
    if (!hn::AllTrue(d, hn::And(hn::Ge(times, start), hn::Lt(times, end)))) break;
    SampleVector(d, piece, times, values + i);
  }
  return i;
}

// Folds a whole number of vectors of times. If there is an `index`, it finds their buckets too.
void FoldVectors(const Folder& folder, std::span<const double> times_ms, double* folded_ms,
                 const internal::BucketIndex::View* index = nullptr,
                 std::int32_t* buckets = nullptr) {
  const hn::CappedTag<double, kBlock> d;
  const hn::Rebind<std::int32_t, decltype(d)> d_bucket;
  for (std::size_t i = 0; i < times_ms.size(); i += hn::Lanes(d)) {
    const auto folded = folder.Fold(d, &times_ms[i]);
    hn::StoreU(folded, d, folded_ms + i);
    if (index == nullptr) continue;
    const auto offset = hn::Sub(folded, hn::Set(d, index->origin));
    const auto bucket = hn::Mul(offset, hn::Set(d, index->buckets_per_unit));
    hn::Store(hn::DemoteTo(d_bucket, bucket), d_bucket, buckets + i);
  }
}

template <BuiltInPoint T>
std::size_t Sample(std::span<const Piece<T>> pieces, internal::BucketIndex::View index, Wrap wrap,
                   std::span<const double> times_ms, T* values) {
  const hn::CappedTag<double, kBlock> d;
  const std::size_t lanes = hn::Lanes(d);
  const Folder folder(wrap, pieces.front().start_ms, pieces.back().start_ms);
  HWY_ALIGN double folded_ms[kBlock];
  HWY_ALIGN std::int32_t buckets[kBlock];

  // Leave at least one value, so that there is always a next one to spill into.
  const std::size_t count = (times_ms.size() - 1) / lanes * lanes;
  for (std::size_t first = 0; first < count;) {
    // Times that are in order and within the track need no folding, but for a vector at each key.
    const std::size_t run =
        SampleRun(d, pieces, index, times_ms.subspan(first, count - first), values + first);
    first += run;
    const std::size_t block = std::min(run > lanes ? lanes : kBlock, count - first);
    FoldVectors(folder, times_ms.subspan(first, block), folded_ms, &index, buckets);

    std::size_t i = block == kBlock ? SampleRun(d, pieces, index, folded_ms, values + first) : 0;
    for (; i < block; ++i) {
      SampleOne(pieces[index.FindInBucket(folded_ms[i], buckets[i])], folded_ms[i],
                values + first + i);
    }
    first += block;
  }
  return count;
}

void FoldLanes(Wrap wrap, std::span<const double> times_ms, double start_ms, double end_ms,
               double* folded_ms) {
  const hn::CappedTag<double, kBlock> d;
  std::size_t i = times_ms.size() - times_ms.size() % hn::Lanes(d);
  FoldVectors(Folder(wrap, start_ms, end_ms), times_ms.first(i), folded_ms);
  for (; i < times_ms.size(); ++i) folded_ms[i] = FoldBetween(wrap, times_ms[i], start_ms, end_ms);
}

// Highway 1.0 cannot dispatch to a template, so the type travels as its number of dimensions.
std::size_t SampleAnyType(int dimensions, const void* pieces, std::size_t piece_count,
                          const internal::BucketIndex& index, Wrap wrap,
                          std::span<const double> times_ms, void* values) {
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

HWY_EXPORT(FoldLanes);
HWY_EXPORT(SampleAnyType);

namespace internal {

void FoldAll(Wrap wrap, std::span<const double> times_ms, double start_ms, double end_ms,
             double* folded_ms) {
  HWY_DYNAMIC_DISPATCH(FoldLanes)(wrap, times_ms, start_ms, end_ms, folded_ms);
}

template <BuiltInPoint T>
std::size_t SampleLeading(std::span<const Piece<T>> pieces, const BucketIndex& index, Wrap wrap,
                          std::span<const double> times_ms, T* values) {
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
