#include "curvecast/core/math/internal/bucket_index.h"

#include <cmath>
#include <limits>

namespace curvecast::internal {
namespace {

constexpr double kInfinity = std::numeric_limits<double>::infinity();

// Keeps a bucket's number well within 32 bits.
constexpr double kMaxBuckets = 0x1p30;

double BucketsPerUnit(std::span<const double> knots, std::size_t max_buckets_per_knot) {
  double least_gap = kInfinity;
  for (std::size_t i = 1; i < knots.size(); ++i) {
    if (knots[i] > knots[i - 1]) least_gap = std::min(least_gap, knots[i] - knots[i - 1]);
  }
  const double range = knots.back() - knots.front();
  const auto allowed = static_cast<double>(knots.size() * max_buckets_per_knot);
  // A little narrower than the gap, so that rounding does not put even knots in one bucket.
  const double density = std::min(1.125 / least_gap, std::min(allowed, kMaxBuckets) / range);
  return std::isfinite(density) ? density : 0;
}

}  // namespace

BucketIndex::BucketIndex(std::span<const double> knots, std::size_t max_buckets_per_knot)
    : buckets_per_unit_(BucketsPerUnit(knots, max_buckets_per_knot)) {
  knots_.reserve(knots.size() + 1);
  knots_.assign(knots.begin(), knots.end());
  knots_.push_back(kInfinity);

  // One entry more than there are buckets, to end the search in the last one.
  earlier_.resize(view().BucketOf(knots.back()) + 2);
  const View index = view();
  std::uint32_t knot = 0;
  for (std::size_t bucket = 0; bucket < earlier_.size(); ++bucket) {
    while (knot + 1 < knots.size() && index.BucketOf(knots[knot + 1]) < bucket) ++knot;
    earlier_[bucket] = knot;
  }
}

}  // namespace curvecast::internal
