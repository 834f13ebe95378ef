#include "curvecast/core/math/internal/bucket_index.h"

#include <cmath>
#include <limits>

namespace curvecast::internal {
namespace {

constexpr double kInfinity = std::numeric_limits<double>::infinity();

// Keeps a bucket's number well within 32 bits.
constexpr double kMaxBuckets = 0x1p30;

double BucketsPerUnit(std::span<const double> knots, double least_gap,
                      std::size_t max_buckets_per_knot) {
  const double range = knots.back() - knots.front();
  const auto allowed = static_cast<double>(knots.size() * max_buckets_per_knot);
  // A little narrower than the gap, so that rounding does not put even knots in one bucket.
  const double density = std::min(1.125 / least_gap, std::min(allowed, kMaxBuckets) / range);
  return std::isfinite(density) ? density : 0;
}

}  // namespace

BucketIndex::BucketIndex(std::span<const double> knots, std::size_t max_buckets_per_knot) {
  Reserve(knots.size());
  for (const double knot : knots) Add(knot);
  Stages all;
  Finish(all, max_buckets_per_knot);
}

void BucketIndex::Finish(Stages& stages, std::size_t max_buckets_per_knot) {
  if (stages.Once()) {
    buckets_per_unit_ = BucketsPerUnit(knots_, least_gap_, max_buckets_per_knot);
    origin_ = knots_.front();
    knots_.push_back(kInfinity);
  }
  if (stages.paused()) return;

  const std::span<const double> knots(knots_.data(), knots_.size() - 1);
  const View index = view();
  // One entry more than there are buckets, to end the search in the last one.
  const std::size_t count = index.BucketOf(knots.back()) + 2;
  earlier_.reserve(count);
  std::uint32_t knot = earlier_.empty() ? 0 : earlier_.back();
  const IndexRange buckets = stages.Loop(count, 8);
  earlier_.resize(earlier_.size() + (buckets.to - buckets.from));
  for (const std::size_t bucket : buckets) {
    while (knot + 1 < knots.size() && index.BucketOf(knots[knot + 1]) < bucket) ++knot;
    earlier_[bucket] = knot;
  }
}

}  // namespace curvecast::internal
