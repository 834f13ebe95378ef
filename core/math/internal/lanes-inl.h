// Short names for code that works on rows of numbers, one lane for each item. Highway includes this
// once for each instruction set.

#if defined(CURVECAST_CORE_MATH_LANES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef CURVECAST_CORE_MATH_LANES_INL_H
#undef CURVECAST_CORE_MATH_LANES_INL_H
#else
#define CURVECAST_CORE_MATH_LANES_INL_H
#endif

#include <hwy/highway.h>

#include <array>
#include <cstddef>

#include "curvecast/core/internal/small_code.h"

HWY_BEFORE_NAMESPACE();
namespace curvecast::internal::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

using Tag = hn::CappedTag<double, 8>;
using Lanes = hn::Vec<Tag>;
using LaneMask = hn::Mask<Tag>;
constexpr Tag kTag;
constexpr size_t kLanes = hn::MaxLanes(kTag);

HWY_INLINE Lanes All(double number) { return hn::Set(kTag, number); }

template <typename Row>
HWY_INLINE Lanes Get(const Row& row, size_t first) {
  return hn::LoadU(kTag, &row[first]);
}

template <typename Row>
HWY_INLINE void Put(Lanes numbers, Row& row, size_t first) {
  hn::StoreU(numbers, kTag, &row[first]);
}

// The polynomial with these terms, lowest power first.
template <size_t N>
HWY_INLINE Lanes Horner(const std::array<double, N>& terms, Lanes x) {
  Lanes sum = All(terms[N - 1]);
  CURVECAST_UNROLL(16)
  for (size_t i = N - 1; i > 0; --i) sum = sum * x + All(terms[i - 1]);
  return sum;
}

}  // namespace curvecast::internal::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
