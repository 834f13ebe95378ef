#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>
#include <vector>

#include "curvecast/core/internal/stages.h"

namespace curvecast::internal {

// Finds where a number falls among sorted knots, as a rule in constant time and without a branch
// to mispredict. The knots' range is cut into equal buckets, so small that few hold two knots.
// Where knots crowd into one bucket it searches among those alone. Immutable once built.
class BucketIndex {
 public:
  // The index as plain pointers, which a hot loop can keep in registers.
  struct View {
    const double* knots;           // With infinity after the last.
    const std::uint32_t* earlier;  // For each bucket, the last knot of an earlier one, or knot 0.
    double origin;
    double buckets_per_unit;

    // Never falls as `x` rises, which is all that the index needs, so rounding does no harm.
    [[nodiscard]] std::size_t BucketOf(double x) const {
      return static_cast<std::int32_t>((x - origin) * buckets_per_unit);
    }

    // The answer, unless the knot after it is at or below `x` too.
    [[nodiscard]] std::size_t Guess(double x, std::size_t bucket) const {
      const std::size_t knot = earlier[bucket];
      return knot + static_cast<std::size_t>(x >= knots[knot + 1]);
    }

    [[nodiscard]] std::size_t FindInBucket(double x, std::size_t bucket) const {
      std::size_t knot = Guess(x, bucket);
      if (x >= knots[knot + 1]) [[unlikely]] {
        knot = std::upper_bound(knots + knot, knots + earlier[bucket + 1] + 1, x) - knots - 1;
      }
      return knot;
    }

    [[nodiscard]] std::size_t Find(double x) const { return FindInBucket(x, BucketOf(x)); }
  };

  // Copies `knots`: at least one, in rising order, with a finite range. Equal knots are allowed.
  // A bucket costs 4 bytes, and there are only as many as it takes to part the closest knots.
  explicit BucketIndex(std::span<const double> knots,
                       std::size_t max_buckets_per_knot = kUsualBuckets);

  // The same in stages: add each knot, and call Finish until it returns without a pause.
  BucketIndex() = default;
  void Reserve(std::size_t knot_count) { knots_.reserve(knot_count + 1); }
  void Add(double knot) {
    if (!knots_.empty() && knot > knots_.back())
      least_gap_ = std::min(least_gap_, knot - knots_.back());
    knots_.push_back(knot);
  }
  // Before Finish: takes all the buckets that are allowed, however far apart the knots are.
  void MakeSparse() { least_gap_ = std::numeric_limits<double>::min(); }
  void Finish(Stages& stages, std::size_t max_buckets_per_knot = kUsualBuckets);

  // The number of the last knot that is at or below `x`, which must lie within the knots' range.
  [[nodiscard]] std::size_t Find(double x) const { return view().Find(x); }

  // The same for an index from 0 that was made sparse. Its first guess is nearly always right, so a
  // processor goes on with that before it has been checked.
  [[nodiscard, gnu::always_inline]] std::size_t FindInSparse(double x) const {
    const std::size_t knot = earlier_[static_cast<std::ptrdiff_t>(x * buckets_per_unit_)];
    if (x < knots_[knot + 1]) [[likely]]
      return knot;
    return Find(x);
  }

  // Valid while this index lives.
  [[nodiscard]] View view() const {
    return {knots_.data(), earlier_.data(), origin_, buckets_per_unit_};
  }

 private:
  static constexpr std::size_t kUsualBuckets = 16;

  std::vector<double> knots_;
  std::vector<std::uint32_t> earlier_;
  double origin_ = 0;
  double buckets_per_unit_ = 0;
  double least_gap_ = std::numeric_limits<double>::infinity();
};

}  // namespace curvecast::internal
