#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <vector>

#include "curvecast/core/curves/spline.h"
#include "curvecast/tests/core/curves/sample_splines.h"

namespace curvecast {
namespace {

using enum SplineKind;
using Real = long double;

// The arc length of a Bézier curve by another method: tanh-sinh quadrature in long double, between
// the roots of each component of the velocity. Any kink in the speed lies at one of those.
class Quadrature {
 public:
  template <typename T>
  explicit Quadrature(const BezierCurve<T>& curve) : velocity_(kDimensions<T>) {
    const int degree = curve.degree();
    for (int axis = 0; axis < kDimensions<T>; ++axis) {
      Real binomial = 1;
      for (int i = 0; i < degree; ++i) {
        const Real leg =
            Real{Component(curve.points()[i + 1], axis)} - Component(curve.points()[i], axis);
        velocity_[axis].push_back(leg * degree * binomial);
        binomial = binomial * (degree - 1 - i) / (i + 1);
      }
      AddRoots(axis);
    }
    for (int i = 0; i <= degree; ++i) cuts_.push_back(Real(i) / degree);
    std::sort(cuts_.begin(), cuts_.end());
    distances_.push_back(0);
    for (size_t i = 1; i < cuts_.size(); ++i) {
      distances_.push_back(distances_.back() + Integrate(cuts_[i - 1], cuts_[i]));
    }
  }

  [[nodiscard]] Real DistanceAt(Real t) const {
    const size_t cut = std::upper_bound(cuts_.begin(), cuts_.end(), t) - cuts_.begin() - 1;
    return distances_[cut] + Integrate(cuts_[cut], t);
  }

 private:
  [[nodiscard]] Real Velocity(size_t axis, Real t) const {
    Real sum = 0;
    Real power = 1;
    for (const Real term : velocity_[axis]) {
      sum = sum * (1 - t) + term * power;
      power *= t;
    }
    return sum;
  }

  void AddRoots(int axis) {
    constexpr int kCells = 1024;
    for (int cell = 0; cell < kCells; ++cell) {
      Real low = Real(cell) / kCells;
      Real high = Real(cell + 1) / kCells;
      // A root may lie exactly on an end, and must not hide another beside it.
      const bool negative = Velocity(axis, std::max(low, 1e-15L)) < 0;
      if (negative == (Velocity(axis, std::min(high, 1 - 1e-15L)) < 0)) continue;
      for (int step = 0; step < 50; ++step) {
        const Real middle = (low + high) / 2;
        ((Velocity(axis, middle) < 0) == negative ? low : high) = middle;
      }
      cuts_.push_back(low);
    }
  }

  [[nodiscard]] Real Integrate(Real from, Real to) const {
    static const auto kRule = [] {
      std::vector<std::pair<Real, Real>> rule;
      constexpr Real kHalfPi = std::numbers::pi_v<Real> / 2;
      for (int k = -52; k <= 52; ++k) {
        const Real inner = kHalfPi * std::sinh(k / 16.0L);
        const Real weight = kHalfPi * std::cosh(k / 16.0L) / std::pow(std::cosh(inner), 2) / 32;
        rule.emplace_back((1 + std::tanh(inner)) / 2, weight);
      }
      return rule;
    }();
    Real sum = 0;
    for (const auto& node : kRule) {
      Real squares = 0;
      for (size_t axis = 0; axis < velocity_.size(); ++axis) {
        const Real component = Velocity(axis, from + (to - from) * node.first);
        squares += component * component;
      }
      sum += std::sqrt(squares) * node.second;
    }
    return sum * (to - from);
  }

  // For each axis, the Bernstein coefficients times their binomials.
  std::vector<std::vector<Real>> velocity_;
  std::vector<Real> cuts_;
  std::vector<Real> distances_;
};

// Checks the promised tolerances, and that the spline does not understate its own error.
template <typename T>
void ExpectExact(const Spline<T>& spline, std::vector<double> probes = {}) {
  std::vector<Quadrature> segments;
  std::vector<Real> starts = {0};
  for (int i = 0; i < spline.segment_count(); ++i) {
    segments.emplace_back(spline.Segment(i));
    starts.push_back(starts.back() + segments.back().DistanceAt(1));
  }
  const auto true_distance = [&](double u) {
    const int i = std::min(static_cast<int>(u), spline.segment_count() - 1);
    return static_cast<double>(starts[i] + segments[i].DistanceAt(u - i));
  };
  const double length = true_distance(spline.segment_count());
  ASSERT_NEAR(spline.length(), length, 1e-10 * length);
  ASSERT_LE(spline.length_error(), 1e-8 * length);

  const double tolerance = spline.length_error() + 1e-13 * length;
  std::mt19937_64 random(1);
  for (int i = 0; i < 25; ++i) probes.push_back(Between(random, 0, spline.segment_count()));
  for (const double u : probes) {
    const double distance = true_distance(u);
    ASSERT_NEAR(spline.DistanceAt(u), distance, tolerance) << "u " << u;
    ASSERT_NEAR(true_distance(spline.UAt(distance)), distance, tolerance) << "u " << u;
    ASSERT_LE(Gap(spline.AtDistance(distance), spline.At(u)), tolerance) << "u " << u;
    const double back = spline.DistanceAt(spline.UAt(distance));
    ASSERT_NEAR(back, distance, 1e-10 * length) << "u " << u;
  }
}

// Parameters from 0 to 1 that close in on `u` from both sides.
std::vector<double> Around(double u) {
  std::vector<double> probes = {u};
  for (int halvings = 2; halvings < 24; ++halvings) {
    const double step = std::ldexp(0.7, -halvings);
    probes.insert(probes.end(), {std::max(u - step, 0.0), std::min(u + step, 1.0)});
  }
  return probes;
}

TEST(ArcLength, MatchesClosedForms) {
  const struct {
    const char* curve;
    SplineKind kind;
    std::vector<Vec2> points;
    double want;
  } cases[] = {
      {"polyline", kLinear, {{0, 0}, {3, 4}, {3, 6}}, 7},
      {"parabola", kQuadratic, {{0, 0}, {0.5, 0}, {1, 1}}, std::sqrt(5) / 2 + std::asinh(2) / 4},
      {"arch", kCubic, {{0, 0}, {0, 4}, {4, 4}, {4, 0}}, 8},
      {"cusp", kCubic, {{0, 0}, {1, 1}, {0, 1}, {1, 0}}, 2 * std::sqrt(2) - 1},
      {"handles on the ends", kCubic, {{0, 0}, {0, 0}, {3, 4}, {3, 4}}, 5},
      {"there and back", kQuadratic, {{0, 0}, {6, 8}, {0, 0}}, 10},
  };
  for (const auto& c : cases) {
    EXPECT_NEAR(Compile(c.kind, c.points).length(), c.want, 1e-12 * c.want) << c.curve;
  }
}

template <typename T>
void ExpectEveryKindExact(std::mt19937_64& random) {
  for (const SplineKind kind : kAllSplineKinds) {
    for (const bool closed : {false, true}) {
      SCOPED_TRACE(testing::Message() << kDimensions<T> << "D kind " << static_cast<int>(kind));
      ExpectExact(Compile(RandomSpec<T>(random, kind, closed)));
    }
  }
}

TEST(ArcLength, IsExactForEveryKindAndDimension) {
  std::mt19937_64 random(4);
  ExpectEveryKindExact<double>(random);
  ExpectEveryKindExact<Vec2>(random);
  ExpectEveryKindExact<Vec3>(random);
  ExpectEveryKindExact<Vec4>(random);
}

// Quadrature is most easily fooled by a stop that lies between an end and its outermost node.
TEST(ArcLength, IsExactAtAStopOrNearStopAnywhere) {
  for (const double stop : {0.0, 1e-6, 1e-4, 2e-3, 0.1234, 0.5, 0.5001, 0.7, 0.9999, 1.0}) {
    for (const double miss : {0.0, 1e-9, 1e-6, 1e-4, 1e-2}) {
      SCOPED_TRACE(testing::Message() << "stop " << stop << " miss " << miss);
      // The velocity is (t - stop, (t - stop)^2 + miss).
      const Vec2 first{-stop, stop * stop + miss};
      const Vec2 second{0.5 - stop, stop * stop - stop + miss};
      const Vec2 third{1 - stop, (1 - stop) * (1 - stop) + miss};
      ExpectExact(Compile<Vec2>(kCubic, {{0, 0}, first, first + second, first + second + third}),
                  Around(stop));
    }
  }
}

TEST(ArcLength, IsExactOnHardShapes) {
  ExpectExact(Compile<double>(kCubic, {0, 1, 0, 1}), Around(0.5));
  ExpectExact(Compile<double>(kCubic, {0, 10, -9, 1}));
  ExpectExact(Compile<Vec2>(kCubic, {{0, 0}, {0, 0}, {0, 0}, {3, 4}}), Around(0));
  ExpectExact(Compile<Vec2>(kCatmullRom, {{0, 0}, {1, 0}, {1, 0}, {1, 0}, {2, 5}}), {1, 2, 2.5, 3});
  for (const double alpha : {0.0, 0.5, 1.0}) {
    ExpectExact(Compile<Vec2>(
        {.points = {{0, 0}, {1e-6, 0}, {1e6, 3}, {1e6, 3.001}, {5, 1e4}, {5, 1}}, .alpha = alpha}));
  }
}

TEST(ArcLength, IsExactAtTheHighestDegree) {
  std::mt19937_64 random(5);
  std::vector<double> zigzag;
  zigzag.reserve(kMaxBezierPoints);
  for (int i = 0; i < kMaxBezierPoints; ++i) zigzag.push_back(i % 2);
  ExpectExact(Compile(kBezier, zigzag));
  for (const bool closed : {false, true}) {
    ExpectExact(Compile(RandomSpec<double>(random, kBezier, closed, kMaxBezierPoints)));
    ExpectExact(Compile(RandomSpec<Vec2>(random, kBezier, closed, kMaxBezierPoints)));
  }
}

TEST(ArcLength, DependsOnNeitherScaleNorOrigin) {
  std::mt19937_64 random(6);
  for (const SplineKind kind : kAllSplineKinds) {
    SplineSpec<Vec2> spec = RandomSpec<Vec2>(random, kind, false);
    // Rounded so that they move without loss.
    const Vec2 far{0x1p40, -0x1p40};
    for (Vec2& point : spec.points) point = (point + far) - far;
    const Spline<Vec2> plain = Compile(spec);

    for (const double scale : {1.0, 0x1p-30, 0x1p-900, 0x1p900}) {
      SplineSpec<Vec2> other = spec;
      for (Vec2& point : other.points) point = (point + far) * scale;
      for (Vec2& tangent : other.tangents) tangent = tangent * scale;
      const Spline<Vec2> spline = Compile(other);
      EXPECT_NEAR(spline.length() / scale, plain.length(), 1e-12 * plain.length());
      EXPECT_NEAR(spline.DistanceAt(0.7) / scale, plain.DistanceAt(0.7), 1e-8 * plain.length());
      EXPECT_LT(Gap(spline.AtDistanceFraction(0.3) / scale - far, plain.AtDistanceFraction(0.3)),
                0x1p-11);
    }
  }
}

TEST(ArcLength, SurvivesTheSmallestNumbers) {
  for (const double size : {5e-324, 1e-320, 1e-308}) {
    const Spline<Vec2> spline = Compile<Vec2>(kCatmullRom, {{0, 0}, {size, 0}, {size, size}});
    for (const double fraction : {0.0, 0.3, 0.9, 1.0}) {
      const SplinePose<Vec2> pose = spline.PoseAtDistance(spline.DistanceOfFraction(fraction));
      EXPECT_LE(std::abs(pose.position[0]), 4 * size);
      EXPECT_NEAR(Length(pose.direction), 1, 1e-9);
      EXPECT_LE(spline.DistanceAt(2 * fraction), spline.length());
    }
  }
}

TEST(ArcLength, NeverGoesBackwards) {
  std::mt19937_64 random(7);
  const Spline<double> spline = Compile(RandomSpec<double>(random, kHermite, false, 12));
  for (int i = 0; i < 20'000; ++i) {
    const double before = i / 20'000.0;
    const double after = (i + 1) / 20'000.0;
    ASSERT_LT(spline.UAt(before * spline.length()), spline.UAt(after * spline.length()));
    ASSERT_LE(spline.DistanceAt(before * 11), spline.DistanceAt(after * 11));
  }
}

TEST(ArcLength, ALongSplineTakesAtMostOneAndAHalfKilobytesASegment) {
  std::mt19937_64 random(8);
  const auto bytes_per_segment = [](const auto& spline) {
    return spline.HeapBytes() / spline.segment_count();
  };
  EXPECT_LE(bytes_per_segment(Compile(RandomSpec<Vec4>(random, kCatmullRom, false, 2000))), 1500U);
  // In one dimension, most segments stop and turn back.
  EXPECT_LE(bytes_per_segment(Compile(RandomSpec<double>(random, kCatmullRom, false, 2000))),
            1500U);
}

}  // namespace
}  // namespace curvecast
