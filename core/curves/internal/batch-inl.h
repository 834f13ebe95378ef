// A spline's polynomials on vectors. Highway includes this once for each instruction set.

#if defined(CURVECAST_CORE_CURVES_BATCH_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef CURVECAST_CORE_CURVES_BATCH_INL_H
#undef CURVECAST_CORE_CURVES_BATCH_INL_H
#else
#define CURVECAST_CORE_CURVES_BATCH_INL_H
#endif

#include <hwy/highway.h>

#include <cstddef>
#include <cstdint>

#include "curvecast/core/curves/internal/arc_table.h"

HWY_BEFORE_NAMESPACE();
namespace curvecast::internal::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

// Up to here, a double counts exactly.
constexpr uint64_t kExactCount = uint64_t{1} << 53;

template <typename Lanes>
struct LanePair {
  Lanes first, second;
};

// Gives every lane the numbers of one row.
struct SharedRow {
  using Tag = hn::ScalableTag<double>;
  static constexpr size_t kLanes = hn::MaxLanes(Tag());

  const double* row;

  [[nodiscard]] HWY_INLINE LanePair<hn::Vec<Tag>> Columns(size_t column) const {
    return {hn::Set(Tag(), row[column]), hn::Set(Tag(), row[column + 1])};
  }
};

constexpr SharedRow::Tag kWide;

// a + b * x, rounded twice as in the scalar code.
template <typename Lanes>
HWY_INLINE Lanes Line(Lanes a, Lanes b, Lanes x) {
  return hn::Add(a, hn::Mul(b, x));
}
template <typename Lanes>
HWY_INLINE Lanes Line(LanePair<Lanes> terms, Lanes x) {
  return Line(terms.first, terms.second, x);
}

// The rows are ArcTable::Span. The result may stray a little outside 0 to 1.
template <typename Rows, typename Lanes>
HWY_INLINE Lanes RoughTAtDistance(const Rows& spans, Lanes distance) {
  const LanePair<Lanes> start_and_scale = spans.Columns(0);
  const Lanes x = hn::Mul(hn::Sub(distance, start_and_scale.first), start_and_scale.second);
  const Lanes x2 = hn::Mul(x, x);
  const Lanes low = Line(Line(spans.Columns(2), x), Line(spans.Columns(4), x), x2);
  const Lanes high = Line(Line(spans.Columns(6), x), Line(spans.Columns(8), x), x2);
  return Line(low, high, hn::Mul(x2, x2));
}

HWY_INLINE const double* RowOf(const ArcTable::Span& span) {
  return reinterpret_cast<const double*>(&span);
}

// One number of each row. The compiler merges the loads of the two halves of a pair.
template <typename Rows>
HWY_INLINE auto Column(const Rows& rows, size_t column) {
  const auto pair = rows.Columns(column - column % 2);
  return column % 2 == 0 ? pair.first : pair.second;
}

// The rows are the terms of segments in N dimensions.
template <int N, typename Rows, typename Lanes>
HWY_INLINE Lanes Coordinate(const Rows& terms, int axis, Lanes t) {
  const Lanes cubic = Line(Column(terms, 2 * N + axis), Column(terms, 3 * N + axis), t);
  return Line(Column(terms, axis), Line(Column(terms, N + axis), cubic, t), t);
}

template <int N, typename Rows, typename Lanes>
HWY_INLINE void StorePositions(const Rows& terms, Lanes t, double* out) {
  const typename Rows::Tag tag;
  const Lanes x = Coordinate<N>(terms, 0, t);
  if constexpr (N == 1) {
    hn::StoreU(x, tag, out);
  } else if constexpr (N == 2) {
    hn::StoreInterleaved2(x, Coordinate<N>(terms, 1, t), tag, out);
  } else if constexpr (N == 3) {
    hn::StoreInterleaved3(x, Coordinate<N>(terms, 1, t), Coordinate<N>(terms, 2, t), tag, out);
  } else {
    hn::StoreInterleaved4(x, Coordinate<N>(terms, 1, t), Coordinate<N>(terms, 2, t),
                          Coordinate<N>(terms, 3, t), tag, out);
  }
}

}  // namespace curvecast::internal::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
