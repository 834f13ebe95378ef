// Batches of eased, weighted and rotation tracks, against single calls.

#include <gtest/gtest.h>

#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <random>
#include <vector>

#include "curvecast/core/math/internal/highway_targets.h"
#include "curvecast/core/tracks/track.h"

// This must follow highway_targets.h.
#include <hwy/targets.h>

namespace curvecast {
namespace {

// Each ease and way of interpolating comes in turn, with weights that include the extremes.
std::vector<Key<Vec4>> KeysOfEveryShape(std::mt19937_64& random) {
  std::uniform_real_distribution<double> any(-1, 1);
  const auto vector = [&] { return MakeVec<4>([&](int) { return any(random); }); };
  const auto weight = [&] { return std::array{0.0, 1.0, std::abs(any(random))}[random() % 3]; };
  std::vector<Key<Vec4>> keys;
  for (int i = 0; i < 3 * kEaseCount; ++i) {
    const Interp other = std::array{Interp::kLinear, Interp::kCubic, Interp::kStep}[i / 3 % 3];
    // A key that repeats the last, or is its opposite, takes a rotation through zero.
    const Vec4 value = i % 7 == 6 ? keys.back().value * (i % 2 == 0 ? 1 : -1) : vector();
    keys.push_back({64.0 * i, value, std::array{Interp::kEased, Interp::kHermite, other}[i % 3],
                    static_cast<Ease>(i / 3), std::nullopt, std::nullopt, weight(), weight()});
    if (i % 2 == 0) keys.back().in_slope = keys.back().out_slope = vector() / 20;
  }
  return keys;
}

TEST(ShapedBatch, GivesTheBitsOfSingleCallsOnEveryTarget) {
  using Bits = std::array<uint64_t, 4>;
  std::mt19937_64 random(19);
  for (const bool rotation : {false, true}) {
    const auto track =
        Track<Vec4>::Create(KeysOfEveryShape(random), Wrap::kPingPong, {.rotation = rotation})
            .value();
    // Whole times fall on the keys and on each piece's middle and quarters.
    std::vector<double> times_ms = {NAN, -INFINITY, -0.0};
    for (double time_ms = 0; time_ms <= track.end_ms(); ++time_ms) {
      times_ms.insert(times_ms.end(), {time_ms, std::nextafter(time_ms, 0.0)});
    }
    std::uniform_real_distribution<double> anywhere(-track.end_ms(), 3 * track.end_ms());
    for (int i = 0; i < 20'000; ++i) times_ms.push_back(anywhere(random));

    for (const int64_t target : hwy::SupportedAndGeneratedTargets()) {
      hwy::SetSupportedTargetsForTest(target);
      std::vector<Vec4> values(times_ms.size());
      track.At(times_ms, values);
      hwy::SetSupportedTargetsForTest(0);
      for (size_t i = 0; i < times_ms.size(); ++i) {
        ASSERT_EQ(std::bit_cast<Bits>(values[i]), std::bit_cast<Bits>(track.At(times_ms[i])))
            << times_ms[i] << " ms on " << hwy::TargetName(target);
      }
    }
  }
}

}  // namespace
}  // namespace curvecast
