#include "curvecast/core/math/internal/bucket_index.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <random>
#include <vector>

namespace curvecast {
namespace {

void ExpectSameAsBinarySearch(const std::vector<double>& knots, std::size_t buckets_per_knot) {
  const internal::BucketIndex index(knots, buckets_per_knot);
  for (std::size_t i = 0; i < knots.size(); ++i) {
    const double next = knots[std::min(i + 1, knots.size() - 1)];
    for (const double x : {knots[i], std::nextafter(knots[i], knots.front()),
                           std::nextafter(knots[i], next), knots[i] + (next - knots[i]) / 2}) {
      const std::size_t want = std::upper_bound(knots.begin(), knots.end(), x) - knots.begin() - 1;
      ASSERT_EQ(index.Find(x), want) << x;
    }
  }
}

TEST(BucketIndex, ServesDegenerateKnots) {
  const std::vector<double> cases[] = {
      {7}, {7, 7, 7}, {0, 0, 1, 1}, {0, 5e-324, 1e-323}, {-8e307, 0, 1e-300, 8e307}};
  for (const std::vector<double>& knots : cases) ExpectSameAsBinarySearch(knots, 16);
}

TEST(BucketIndex, AgreesWithBinarySearchOnVeryUnevenKnots) {
  std::mt19937_64 random(1);
  std::uniform_real_distribution<double> exponent(-20, 10);
  for (std::size_t trial = 0; trial < 100; ++trial) {
    std::vector<double> knots = {exponent(random) * 1e3};
    while (knots.size() < 2 + trial) {
      knots.push_back(knots.back() + (random() % 8 == 0 ? 0 : std::exp2(exponent(random))));
    }
    ExpectSameAsBinarySearch(knots, 1 + trial % 16);
  }
}

}  // namespace
}  // namespace curvecast
