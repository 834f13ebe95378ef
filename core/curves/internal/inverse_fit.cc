#include "curvecast/core/curves/internal/inverse_fit.h"

#include <algorithm>
#include <cmath>

namespace curvecast::internal {
namespace {

constexpr int kDegree = 7;
using Row = std::array<double, kDegree + 1>;

// The Chebyshev-Lobatto nodes from 0 to 1. They include the ends, so neighbouring spans meet.
constexpr Row kNodes = {0,
                        0.04951556604879043,
                        0.18825509907063323,
                        0.3887395330218428,
                        0.6112604669781572,
                        0.8117449009293667,
                        0.9504844339512095,
                        1};

// The error is measured at a few places, and may peak between them.
constexpr double kErrorMargin = 1.5;

// The error that a segment aims for, as a share of its own length, and the spans that it may spend
// on that. Twelve keep a segment under 1.5 KB.
constexpr double kOwnTolerance = 1e-8;
constexpr size_t kOwnSpans = 12;

// The polynomial that is kNodes[i] at `shares[i]`, by Newton's divided differences.
InversePolynomial Interpolate(const Row& shares) {
  Row differences = kNodes;
#pragma GCC unroll 8
  for (int order = 1; order <= kDegree; ++order) {
#pragma GCC unroll 8
    for (int i = kDegree; i >= order; --i) {
      differences[i] = (differences[i] - differences[i - 1]) / (shares[i] - shares[i - order]);
    }
  }
#pragma GCC unroll 8
  for (int node = kDegree - 1; node >= 0; --node) {
#pragma GCC unroll 8
    for (int i = node; i < kDegree; ++i) differences[i] -= shares[node] * differences[i + 1];
  }
  return differences;
}

// Whether the polynomial provably never falls between 0 and 1: its derivative has no negative
// Bernstein coefficient. False if any term is not a number.
bool Rises(const InversePolynomial& c) {
  constexpr double kBinomials[kDegree] = {1, 6, 15, 20, 15, 6, 1};
  std::array<double, kDegree> slope;
#pragma GCC unroll 8
  for (int i = 0; i < kDegree; ++i) slope[i] = c[i + 1] * (i + 1) / kBinomials[i];
#pragma GCC unroll 8
  for (int level = 1; level < kDegree; ++level) {
#pragma GCC unroll 8
    for (int i = kDegree - 1; i >= level; --i) slope[i] += slope[i - 1];
  }
  return std::all_of(slope.begin(), slope.end(),
                     [](double value) { return value >= 0 && std::isfinite(value); });
}

FittedSpan Fit(const SpeedProfile& profile, double t0, double t1, double distance0,
               double distance1) {
  const double width = t1 - t0;
  const double length = distance1 - distance0;
  FittedSpan span{t0, t1, distance0, distance1, {t0, width}, 0};
  if (!(length > 0)) return span;

  Eight places{};
  for (int i = 1; i < kDegree; ++i) places[i - 1] = t0 + width * kNodes[i];
  const Eight distances = profile.DistancesAt(places, kDegree - 1);
  Row shares = kNodes;
  for (int i = 1; i < kDegree; ++i) shares[i] = (distances[i - 1] - distance0) / length;
  const InversePolynomial curved = Interpolate(shares);
  if (!Rises(curved)) {
    // Around a stop, `t` goes like a root of the distance, which no polynomial follows. The span
    // keeps its straight line, and is halved until that is good enough.
    for (int i = 1; i < kDegree; ++i) {
      span.error = std::max(span.error, kErrorMargin * length * std::abs(shares[i] - kNodes[i]));
    }
    return span;
  }

  for (int i = 1; i <= kDegree; ++i) span.t_of_share[i] = curved[i] * width;
  Eight between{};
  for (int i = 0; i < kDegree; ++i) {
    between[i] = (shares[i] + shares[i + 1]) / 2;
    places[i] = Evaluate(span.t_of_share, between[i]);
  }
  const Eight reached = profile.DistancesAt(places, kDegree);
  for (int i = 0; i < kDegree; ++i) {
    const double miss = std::abs(reached[i] - (distance0 + between[i] * length));
    span.error = std::max(span.error, kErrorMargin * miss);
  }
  return span;
}

double Slope(const InversePolynomial& c, double x) {
  double slope = 0;
#pragma GCC unroll 8
  for (int i = kDegree; i > 0; --i) slope = slope * x + c[i] * i;
  return slope;
}

}  // namespace

std::vector<FittedSpan> FitInverse(const SpeedProfile& profile, double needed_error,
                                   size_t max_spans) {
  const double wanted_error = std::min(needed_error, kOwnTolerance * profile.length());
  std::vector<FittedSpan> spans;
  spans.reserve(kOwnSpans);
  spans.push_back(Fit(profile, 0, 1, 0, profile.length()));
  while (spans.size() < max_spans) {
    const auto worst = std::max_element(
        spans.begin(), spans.end(),
        [](const FittedSpan& a, const FittedSpan& b) { return a.error < b.error; });
    if (worst->error <= (spans.size() < kOwnSpans ? wanted_error : needed_error)) break;

    const FittedSpan whole = *worst;
    const double t = (whole.t0 + whole.t1) / 2;
    const double distance = std::clamp(profile.DistanceAt(t), whole.distance0, whole.distance1);
    *worst = Fit(profile, t, whole.t1, distance, whole.distance1);
    spans.insert(worst, Fit(profile, whole.t0, t, whole.distance0, distance));
  }
  return spans;
}

double ShareAt(const InversePolynomial& t_of_share, double t) {
  const double t0 = t_of_share[0];
  const double t1 = Evaluate(t_of_share, 1);
  if (t <= t0) return 0;
  if (t >= t1) return 1;

  // Newton's method, which falls back on bisection when a step leaves the bracket.
  constexpr int kMaxSteps = 60;
  constexpr double kLastStep = 1e-9;  // It leaves an error of about its own square.
  double low = 0;
  double high = 1;
  double share = (t - t0) / (t1 - t0);
  for (int step = 0; step < kMaxSteps; ++step) {
    const double miss = Evaluate(t_of_share, share) - t;
    if (miss == 0) break;
    (miss < 0 ? low : high) = share;
    const double next = share - miss / Slope(t_of_share, share);
    if (std::abs(next - share) < kLastStep) return std::clamp(next, low, high);
    share = next > low && next < high ? next : (low + high) / 2;
  }
  return share;
}

}  // namespace curvecast::internal
