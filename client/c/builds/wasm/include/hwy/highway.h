#pragma once

// The part of Highway's API that the core uses, on WebAssembly's vectors of two doubles. Debian's
// Highway has no doubles there. Every operation rounds and treats NaN as Highway's does on x86.

#include <wasm_simd128.h>

#include <algorithm>
#include <cstddef>
#include <cstring>

#include "targets.h"

#define HWY_NAMESPACE simd128
#define HWY_BEFORE_NAMESPACE() static_assert(true)
#define HWY_AFTER_NAMESPACE() static_assert(true)
#define HWY_ONCE 1
#define HWY_EXPORT(function) static_assert(true)
#define HWY_DYNAMIC_DISPATCH(function) simd128::function
#define HWY_ATTR
#define HWY_ALIGN alignas(16)
#define HWY_INLINE inline __attribute__((always_inline))
#define HWY_LIKELY(condition) __builtin_expect(!!(condition), 1)
#define HWY_UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define HWY_PRAGMA(text) _Pragma(#text)
#define HWY_UNROLL(times) HWY_PRAGMA(unroll times)

namespace hwy::simd128 {

// Vectors are the compiler's own, of one lane or two, and bring their operators with them.
template <typename T, size_t N>
struct Simd {
  using Lane = T;
  using Vector __attribute__((vector_size(N * sizeof(T)))) = T;
  static constexpr size_t kLanes = N;
};

template <typename T, size_t Most>
using CappedTag = Simd<T, std::min(Most, 16 / sizeof(T))>;
template <typename T>
using ScalableTag = CappedTag<T, 16>;
template <typename T, typename D>
using Rebind = Simd<T, D::kLanes>;
template <typename D>
using Half = Simd<typename D::Lane, D::kLanes / 2>;
template <typename D>
using Vec = typename D::Vector;
template <typename D>
using Mask = decltype(Vec<D>() < Vec<D>());

using Two = Simd<double, 2>;
using Pair = Vec<Two>;

constexpr size_t MaxLanes(auto tag) { return tag.kLanes; }
constexpr size_t Lanes(auto tag) { return tag.kLanes; }

template <typename D>
HWY_INLINE Vec<D> Set(D /*tag*/, typename D::Lane value) {
  if constexpr (D::kLanes == 1) {
    return Vec<D>{value};
  } else {
    return Vec<D>{value, value};
  }
}
HWY_INLINE auto Zero(auto tag) { return Set(tag, 0); }
HWY_INLINE Pair Iota(Two /*tag*/, double first) { return Pair{first, first + 1}; }

template <typename D>
HWY_INLINE Vec<D> LoadU(D /*tag*/, const typename D::Lane* from) {
  Vec<D> lanes;
  std::memcpy(&lanes, from, sizeof(lanes));
  return lanes;
}
template <typename D>
HWY_INLINE void StoreU(Vec<D> lanes, D /*tag*/, typename D::Lane* to) {
  std::memcpy(to, &lanes, sizeof(lanes));
}
HWY_INLINE auto Load(auto tag, const auto* from) { return LoadU(tag, from); }
HWY_INLINE void Store(auto lanes, auto tag, auto* to) { StoreU(lanes, tag, to); }

HWY_INLINE auto Add(auto a, auto b) { return a + b; }
HWY_INLINE auto Sub(auto a, auto b) { return a - b; }
HWY_INLINE auto Mul(auto a, auto b) { return a * b; }
HWY_INLINE auto Div(auto a, auto b) { return a / b; }
HWY_INLINE auto Neg(auto a) { return -a; }
HWY_INLINE Pair Abs(Pair a) { return wasm_f64x2_abs(a); }
HWY_INLINE Pair Floor(Pair a) { return wasm_f64x2_floor(a); }
HWY_INLINE Pair Sqrt(Pair a) { return wasm_f64x2_sqrt(a); }
// These give `b` for a tie or a NaN, and are one instruction on x86.
HWY_INLINE Pair Min(Pair a, Pair b) { return wasm_f64x2_pmin(b, a); }
HWY_INLINE Pair Max(Pair a, Pair b) { return wasm_f64x2_pmax(b, a); }

// Rounds towards zero, and saturates.
HWY_INLINE auto DemoteTo(Simd<int, 2> /*tag*/, Pair a) {
  const v128_t four = wasm_i32x4_trunc_sat_f64x2_zero(a);
  return __builtin_shufflevector(four, four, 0, 1);
}

HWY_INLINE auto Eq(auto a, auto b) { return a == b; }
HWY_INLINE auto Ge(auto a, auto b) { return a >= b; }
HWY_INLINE auto Gt(auto a, auto b) { return a > b; }
HWY_INLINE auto Lt(auto a, auto b) { return a < b; }
HWY_INLINE auto And(auto a, auto b) { return a & b; }
HWY_INLINE auto Or(auto a, auto b) { return a | b; }
HWY_INLINE bool AllFalse(Two /*tag*/, Mask<Two> mask) { return !wasm_v128_any_true(mask); }
HWY_INLINE bool AllTrue(Two /*tag*/, Mask<Two> mask) { return wasm_i64x2_all_true(mask); }
HWY_INLINE auto IfThenElse(auto mask, auto yes, auto no) { return mask ? yes : no; }
HWY_INLINE Pair IfThenElseZero(Mask<Two> mask, Pair yes) { return mask ? yes : Pair{}; }

HWY_INLINE Pair InterleaveLower(Two /*tag*/, Pair a, Pair b) { return Pair{a[0], b[0]}; }
HWY_INLINE Pair InterleaveUpper(Two /*tag*/, Pair a, Pair b) { return Pair{a[1], b[1]}; }
// Only named by code for wider vectors.
void Combine(auto tag, auto upper, auto lower) = delete;

HWY_INLINE void StoreInterleaved2(Pair x, Pair y, Two tag, double* to) {
  StoreU(InterleaveLower(tag, x, y), tag, to);
  StoreU(InterleaveUpper(tag, x, y), tag, to + 2);
}
HWY_INLINE void StoreInterleaved3(Pair x, Pair y, Pair z, Two tag, double* to) {
  StoreU(InterleaveLower(tag, x, y), tag, to);
  StoreU(Pair{z[0], x[1]}, tag, to + 2);
  StoreU(InterleaveUpper(tag, y, z), tag, to + 4);
}
HWY_INLINE void StoreInterleaved4(Pair x, Pair y, Pair z, Pair w, Two tag, double* to) {
  StoreU(InterleaveLower(tag, x, y), tag, to);
  StoreU(InterleaveLower(tag, z, w), tag, to + 2);
  StoreU(InterleaveUpper(tag, x, y), tag, to + 4);
  StoreU(InterleaveUpper(tag, z, w), tag, to + 6);
}

}  // namespace hwy::simd128
