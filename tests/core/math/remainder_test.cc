#include "curvecast/core/math/internal/remainder.h"

#include <gtest/gtest.h>

#include <cmath>
#include <random>

namespace curvecast {
namespace {

TEST(Remainder, IsFmodAlsoBesideWholeMultiples) {
  std::mt19937_64 random(1);
  std::uniform_real_distribution<double> unit(0, 1);
  for (int trial = 0; trial < 100'000; ++trial) {
    const double scale = trial % 10 == 0 ? 1900 : 40;
    const double divisor = std::exp2((unit(random) - 0.5) * scale);
    const double laps = std::exp2(unit(random) * 58 - 2);
    const double multiple = std::floor(laps) * divisor;
    for (const double dividend : {laps * divisor, multiple, std::nextafter(multiple, 0.0),
                                  std::nextafter(multiple, INFINITY)}) {
      ASSERT_EQ(Remainder(dividend, divisor), std::fmod(dividend, divisor))
          << dividend << " by " << divisor;
    }
  }
}

}  // namespace
}  // namespace curvecast
