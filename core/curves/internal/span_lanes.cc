#include "curvecast/core/curves/internal/span_lanes.h"

#include <cmath>

#include "curvecast/core/internal/small_code.h"
#include "curvecast/core/math/internal/highway_targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "curvecast/core/curves/internal/span_lanes.cc"
#include <hwy/foreach_target.h>
// These two must follow foreach_target.h.
#include <hwy/highway.h>

#include "curvecast/core/math/internal/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace curvecast::internal::HWY_NAMESPACE {
namespace {

constexpr int kMiddle = kSpanNodeCount / 2;
constexpr int kLast = kSpanNodeCount - 1;
constexpr int kDegree = 7;

// The error is measured at a few places, and may peak between them.
constexpr double kErrorMargin = 1.5;

// The speed is taken as the Chebyshev series through its values at the nodes. This is what the
// value at `node` adds to term `order`.
constexpr double ShareOfTerm(int order, int node) {
  const auto halved_at_ends = [](int i) { return i == 0 || i == kLast ? 0.5 : 1.0; };
  return CosOfNodeStep(order * (kLast - node)) * halved_at_ends(order) * halved_at_ends(node) /
         kMiddle;
}

// An antiderivative of the Chebyshev polynomial of `order` at `node`, over a width of 1.
constexpr double Antiderivative(int order, int node) {
  const auto chebyshev = [&](int n) { return CosOfNodeStep(n * (kLast - node)); };
  if (order == 0) return chebyshev(1) / 2;
  if (order == 1) return chebyshev(2) / 8;
  return (chebyshev(order + 1) / (order + 1) - chebyshev(order - 1) / (order - 1)) / 4;
}

// Nodes lie in pairs about the middle one, which halves the work. Entry [j][k] is what the sum, or
// the difference, of the speeds at pair k adds to the distance from the middle to node j after it.
using PairWeights = std::array<std::array<double, kMiddle + 1>, kMiddle + 1>;
constexpr PairWeights WeightsOfOrders(int first_order) {
  PairWeights weights{};
  for (int j = 0; j <= kMiddle; ++j) {
    for (int k = 0; k <= kMiddle; ++k) {
      for (int order = first_order; order <= kLast; order += 2) {
        weights[j][k] += ShareOfTerm(order, kMiddle + k) *
                         (Antiderivative(order, kMiddle + j) - Antiderivative(order, kMiddle));
      }
    }
  }
  return weights;
}
constexpr PairWeights kOfSums = WeightsOfOrders(0);
constexpr PairWeights kOfDifferences = WeightsOfOrders(1);

HWY_INLINE Lanes Mix(Lanes a, Lanes b, Lanes t) { return a * (All(1) - t) + b * t; }

void SampleQuadratic(std::span<const double> points, SpanLanes& spans) {
  const size_t dimensions = points.size() / 3;
  for (size_t i = 0; i < spans.count; i += kLanes) {
    const Lanes t0 = Get(spans.t0, i);
    const Lanes t1 = Get(spans.t1, i);
    // The control points of the span's own part of the velocity.
    Lanes part[4][3];
    Lanes centre = All(0);
    Lanes to_ends = All(0);
    Lanes to_handle = All(0);
    for (size_t axis = 0; axis < dimensions; ++axis) {
      const Lanes p0 = All(points[axis]);
      const Lanes p1 = All(points[dimensions + axis]);
      const Lanes p2 = All(points[2 * dimensions + axis]);
      const Lanes first = part[axis][0] = Mix(Mix(p0, p1, t0), Mix(p1, p2, t0), t0);
      const Lanes handle = part[axis][1] = Mix(Mix(p0, p1, t0), Mix(p1, p2, t0), t1);
      const Lanes last = part[axis][2] = Mix(Mix(p0, p1, t1), Mix(p1, p2, t1), t1);
      const Lanes middle = (first + last) * All(0.5);
      centre = centre + middle * middle;
      to_ends = to_ends + (first - middle) * (first - middle);
      to_handle = to_handle + (handle - middle) * (handle - middle);
    }
    Put(hn::Sqrt(centre), spans.centre_speed, i);
    Put(hn::Sqrt(hn::Max(to_ends, to_handle)), spans.radius, i);
    for (int node = 0; node <= kLast; ++node) {
      const double t = kSpanNodes[node];
      const double rest = kSpanNodes[kLast - node];
      Lanes square = All(0);
      for (size_t axis = 0; axis < dimensions; ++axis) {
        const Lanes component = part[axis][0] * All(rest * rest) +
                                part[axis][1] * All(2 * rest * t) + part[axis][2] * All(t * t);
        square = square + component * component;
      }
      Put(hn::Sqrt(square), spans.speeds[node], i);
    }
  }
}

struct Integral {
  Lanes mean_speed;
  // The last terms of the series, which tell how far it is from converging.
  Lanes tail;
  // The share of the length that lies before each node.
  Lanes shares[kSpanNodeCount];
};

HWY_INLINE void Integrate(const SpanLanes& spans, size_t i, Integral& integral) {
  Lanes sums[kMiddle + 1];
  Lanes differences[kMiddle + 1];
  Lanes even_tail = All(0);
  Lanes odd_tail = All(0);
  CURVECAST_UNROLL(8)
  for (int k = 0; k <= kMiddle; ++k) {
    const Lanes after = Get(spans.speeds[kMiddle + k], i);
    const Lanes before = Get(spans.speeds[kMiddle - k], i);
    sums[k] = k == 0 ? after : after + before;
    differences[k] = after - before;
    even_tail = even_tail + sums[k] * All(ShareOfTerm(kLast, kMiddle + k));
    odd_tail = odd_tail + differences[k] * All(ShareOfTerm(kLast - 1, kMiddle + k));
  }
  integral.tail = hn::Abs(even_tail) + hn::Abs(odd_tail);

  // The distances from the middle, for now.
  Lanes* const shares = integral.shares;
  shares[kMiddle] = All(0);
  for (int j = 1; j <= kMiddle; ++j) {
    Lanes both_ways = sums[0] * All(kOfSums[j][0]);
    Lanes ahead = All(0);
    CURVECAST_UNROLL(8)
    for (int k = 1; k <= kMiddle; ++k) {
      both_ways = both_ways + sums[k] * All(kOfSums[j][k]);
      ahead = ahead + differences[k] * All(kOfDifferences[j][k]);
    }
    shares[kMiddle + j] = ahead + both_ways;
    shares[kMiddle - j] = ahead - both_ways;
  }
  const Lanes start = shares[0];
  integral.mean_speed = shares[kLast] - start;
  for (int node = 1; node < kLast; ++node) {
    shares[node] = (shares[node] - start) / integral.mean_speed;
  }
  shares[0] = All(0);
  shares[kLast] = All(1);
}

// The polynomial that is the even nodes at their shares, by Newton's divided differences.
HWY_INLINE void Interpolate(const Lanes* shares, Lanes* terms) {
  for (int i = 0; i <= kDegree; ++i) terms[i] = All(kSpanNodes[2 * i]);
  for (int order = 1; order <= kDegree; ++order) {
    for (int i = kDegree; i >= order; --i) {
      terms[i] = (terms[i] - terms[i - 1]) / (shares[2 * i] - shares[2 * (i - order)]);
    }
  }
  for (int node = kDegree - 1; node > 0; --node) {
    for (int i = node; i < kDegree; ++i) terms[i] = terms[i] - shares[2 * node] * terms[i + 1];
  }
}

// Whether the polynomial provably never falls between 0 and 1: its derivative has no negative
// Bernstein coefficient. False if any term is not finite.
HWY_INLINE LaneMask Rises(const Lanes* terms) {
  constexpr double kPowerOverBinomial[kDegree] = {1, 2.0 / 6, 0.2, 0.2, 5.0 / 15, 1, 7};
  Lanes slope[kDegree];
  CURVECAST_UNROLL(8)
  for (int i = 0; i < kDegree; ++i) slope[i] = terms[i + 1] * All(kPowerOverBinomial[i]);
  LaneMask rises = hn::Ge(slope[0], All(0));
  CURVECAST_UNROLL(8)
  for (int level = 1; level < kDegree; ++level) {
    CURVECAST_UNROLL(8)
    for (int i = kDegree - 1; i >= level; --i) slope[i] = slope[i] + slope[i - 1];
    rises = hn::And(rises, hn::Ge(slope[level], All(0)));
  }
  return hn::And(rises, hn::Lt(slope[kDegree - 1], All(HUGE_VAL)));
}

void Fit(SpanLanes& spans) {
  for (size_t i = 0; i < spans.count; i += kLanes) {
    Integral integral{};
    Integrate(spans, i, integral);
    Lanes terms[kDegree + 1];
    Interpolate(integral.shares, terms);

    Lanes miss = All(0);
    for (int node = 1; node < kLast; node += 2) {
      const Lanes x = integral.shares[node];
      Lanes reached = terms[kDegree] * x;
      CURVECAST_UNROLL(8)
      for (int power = kDegree - 1; power > 0; --power) reached = (reached + terms[power]) * x;
      miss = hn::Max(miss, hn::Abs(reached - All(kSpanNodes[node])) * Get(spans.speeds[node], i));
    }

    // Near a stop the speed may have a kink between the nodes, and `t` goes like a root of the
    // distance, which no polynomial follows. All of such a span is in doubt until it is too short
    // to matter.
    const Lanes top_speed = Get(spans.centre_speed, i) + Get(spans.radius, i);
    const LaneMask keeps_moving =
        hn::Ge(Get(spans.centre_speed, i) * All(0.75), Get(spans.radius, i));
    const LaneMask rises = Rises(terms);
    const Lanes width = Get(spans.t1, i) - Get(spans.t0, i);
    Put(width * integral.mean_speed, spans.length, i);
    Put(width * hn::IfThenElse(keeps_moving, integral.tail, top_speed), spans.length_error, i);
    const Lanes estimate = miss * All(kErrorMargin) + integral.tail;
    const LaneMask is_trusted = hn::And(keeps_moving, rises);
    Put(width * hn::IfThenElse(is_trusted, estimate, integral.mean_speed), spans.error, i);
    for (int power = 1; power <= kDegree; ++power) {
      const Lanes straight = All(power == 1 ? 1 : 0);
      Put(width * hn::IfThenElse(rises, terms[power], straight), spans.terms[power - 1], i);
    }
  }
}

}  // namespace
}  // namespace curvecast::internal::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace curvecast::internal {

HWY_EXPORT(SampleQuadratic);
HWY_EXPORT(Fit);

void SampleQuadraticSpeeds(std::span<const double> points, SpanLanes& spans) {
  HWY_DYNAMIC_DISPATCH(SampleQuadratic)(points, spans);
}

void FitSpans(SpanLanes& spans) { HWY_DYNAMIC_DISPATCH(Fit)(spans); }

}  // namespace curvecast::internal
#endif
