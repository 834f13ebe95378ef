// A path that is built with the help of its last version has the bits of one that is built afresh.

#include <gtest/gtest.h>

#include <bit>
#include <cstdint>
#include <random>
#include <vector>

#include "curvecast/core/internal/parts.h"
#include "curvecast/core/motion/path.h"

namespace curvecast {
namespace {

// Builds in slices of the given cost, and counts them.
Path<Vec3> Rebuilt(const SplineSpec<Vec3>& spec, const Path<Vec3>* before, int& slices) {
  auto path = internal::Parts::Unbuilt<Path<Vec3>>();
  internal::Bookmark bookmark;
  for (slices = 1;; ++slices) {
    internal::Slice slice{20'000};
    internal::Stages stages(slice, bookmark);
    EXPECT_TRUE(internal::Parts::Build(path, spec, PathDetails{}, stages, before));
    if (!stages.paused()) return path;
  }
}

std::vector<uint64_t> BitsAllAlong(const Path<Vec3>& path) {
  const Spline<Vec3>& spline = path.spline();
  std::vector<uint64_t> bits;
  const auto add = [&](double number) { bits.push_back(std::bit_cast<uint64_t>(number)); };
  add(spline.length());
  add(spline.length_error());
  for (int step = 0; step < 7 * spline.segment_count(); ++step) {
    const double u = step / 7.0;
    add(spline.DistanceAt(u));
    add(spline.UAt(spline.length() * u / spline.segment_count()));
    for (const Vec3& vector : {spline.At(u), spline.Tangent(u), path.Up(u)}) {
      for (const double component : vector.at) add(component);
    }
  }
  return bits;
}

Vec3 RandomStep(std::mt19937_64& random) {
  // Whole numbers make exact verticals, corners and coincident points.
  const auto whole = [&] { return static_cast<double>(random() % 5) - 2; };
  return {whole(), 2 * whole(), whole()};
}

SplineSpec<Vec3> Scramble(std::mt19937_64& random, int point_count) {
  SplineSpec<Vec3> spec;
  spec.points = {Vec3{}};
  while (std::ssize(spec.points) < point_count) {
    spec.points.push_back(spec.points.back() + RandomStep(random));
  }
  return spec;
}

TEST(Rebuild, HasTheBitsOfAFreshBuildAfterAnyEdit) {
  std::mt19937_64 random(19);
  for (const SplineKind kind :
       {SplineKind::kCatmullRom, SplineKind::kLinear, SplineKind::kBSpline}) {
    SplineSpec<Vec3> spec = Scramble(random, 120);
    spec.kind = kind;
    Path<Vec3> path = Path<Vec3>::Create(spec).value();
    for (int edit = 0; edit < 60; ++edit) {
      const auto point = spec.points.begin() + static_cast<int>(random() % spec.points.size());
      const Vec3 moved = *point + RandomStep(random);
      if (edit % 6 == 0) spec.points.insert(point, moved);
      if (edit % 6 == 1) spec.points.erase(point);
      // The far moves change the scale, and leave later spans too narrow to be told apart.
      if (edit % 6 >= 2) *point = edit % 29 == 28 ? moved * 1e15 : moved;
      if (edit % 20 == 19) spec.closed = !spec.closed;
      int slices = 0;
      path = Rebuilt(spec, &path, slices);
      ASSERT_TRUE(BitsAllAlong(path) == BitsAllAlong(Path<Vec3>::Create(spec).value()))
          << "kind " << static_cast<int>(kind) << ", edit " << edit;
    }
  }
}

TEST(Rebuild, HasTheBitsOfAFreshBuildWhenOnlyASettingChanges) {
  using Spec = SplineSpec<Vec3>;
  void (*const changes[])(Spec&) = {
      [](Spec& spec) { spec.alpha = 1; },
      [](Spec& spec) { spec.tangent_scale = 0.5; },
      [](Spec& spec) { spec.tangent_scale = 0; },
      [](Spec& spec) { spec.tangent_scale = -0.0; },
      [](Spec& spec) { spec.ends = SplineEnds::kRepeat; },
      [](Spec& spec) { spec.closed = true; },
      [](Spec& spec) { spec.kind = SplineKind::kBSpline; },
      [](Spec& spec) {
        spec.start_join = spec.end_join = SplineJoin<Vec3>{Vec3{0, 0, 1}};
      },
      [](Spec& spec) { spec.points.erase(spec.points.begin()); },
      [](Spec& spec) { spec.points.pop_back(); },
      [](Spec& /*spec*/) {}};
  std::mt19937_64 random(21);
  for (const int point_count : {5, 6, 90}) {
    const Spec plain = Scramble(random, point_count);
    for (const auto& first : changes) {
      for (const auto& second : changes) {
        Spec was = plain;
        Spec now = plain;
        first(was);
        second(now);
        const Path<Vec3> before = Path<Vec3>::Create(was).value();
        int slices = 0;
        ASSERT_TRUE(BitsAllAlong(Rebuilt(now, &before, slices)) ==
                    BitsAllAlong(Path<Vec3>::Create(now).value()))
            << point_count << " points, changes " << &first - changes << " and "
            << &second - changes;
      }
    }
  }
}

TEST(Rebuild, DoesLessThanHalfTheWorkAfterOnePointMoves) {
  std::mt19937_64 random(20);
  SplineSpec<Vec3> spec = Scramble(random, 1000);
  const Path<Vec3> before = Path<Vec3>::Create(spec).value();
  spec.points[500][0] += 0.5;
  int afresh = 0;
  int helped = 0;
  (void)Rebuilt(spec, nullptr, afresh);
  (void)Rebuilt(spec, &before, helped);
  EXPECT_LT(2 * helped, afresh);
}

}  // namespace
}  // namespace curvecast
