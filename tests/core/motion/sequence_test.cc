#include "curvecast/core/motion/sequence.h"

#include <gtest/gtest.h>

#include <random>

#include "curvecast/core/math/elementary.h"

namespace curvecast {
namespace {

SequenceClip Holding(const char* property, int dimensions, Vec4 value) {
  return {.property = property, .dimensions = dimensions, .value = [=](double) { return value; }};
}

NodePose PoseUnder(std::vector<SequenceClip> clips) {
  NodePose pose;
  const SequenceNode node{.rest = {.translation = {1, 2, 3}, .scale = {4, 5, 6}}};
  Sequence::Create({node}, std::move(clips)).value().Pose(0, {&pose, 1});
  return pose;
}

TEST(Sequence, WhatNoClipDrivesStaysAtRest) {
  const NodePose pose = PoseUnder({Holding("translation.x", 1, {9}),
                                   Holding("translation", 2, {7, 8}), Holding("scale.y", 1, {0})});
  EXPECT_EQ(pose.translation, (Vec3{9, 8, 3}));
  EXPECT_EQ(pose.scale, (Vec3{4, 0, 6}));
  EXPECT_EQ(PoseUnder({Holding("scale", 1, {2})}).scale, (Vec3{2, 2, 2}));
}

TEST(Sequence, EulerAnglesTurnAboutZThenXThenY) {
  const Quaternion turn =
      PoseUnder({Holding("euler", 3, {kPi / 2, 0, kPi / 2}), Holding("euler.y", 1, {kPi / 2})})
          .rotation;
  // X goes to Y, to Z and back to X. Y goes to -X, stays, and goes to Z.
  EXPECT_LT(Length(Rotate(turn, {1, 0, 0}) - Vec3{1, 0, 0}), 1e-15);
  EXPECT_LT(Length(Rotate(turn, {0, 1, 0}) - Vec3{0, 0, 1}), 1e-15);
}

Vec3 Placed(const NodePose& pose, const Vec3& point) {
  const Vec3 scaled = MakeVec<3>([&](int axis) { return point[axis] * pose.scale[axis]; });
  return Rotate(pose.rotation, scaled) + pose.translation;
}

TEST(Sequence, AWorldPlaceTakesAPointWhereEachParentInTurnDoes) {
  std::mt19937 random(7);
  std::uniform_real_distribution<double> any(-2, 2);
  const auto vector = [&] { return MakeVec<3>([&](int) { return any(random); }); };
  for (int round = 0; round < 200; ++round) {
    // An even scale, mirrored or not, shears nothing.
    const bool even = round % 2 == 0;
    std::vector<SequenceNode> nodes(5);
    for (int i = 0; i < 5; ++i) {
      const Vec3 drawn = vector();
      const Vec3 scale =
          MakeVec<3>([&](int axis) { return std::copysign(drawn[even ? 0 : axis], drawn[axis]); });
      nodes[i] = {
          .parent = i == 4 ? -1 : i + 1,
          .rest = {vector(), Normalized(MakeVec<4>([&](int) { return any(random); })), scale}};
    }
    const Sequence sequence = Sequence::Create(nodes, {}).value();
    std::vector<NodePose> poses(5);
    std::vector<Affine3> transforms(5);
    sequence.Pose(0, poses);
    sequence.ToWorld(poses, transforms);
    const Vec3 point = vector();
    Vec3 want = point;
    for (const SequenceNode& node : nodes) want = Placed(node.rest, want);
    const Affine3& m = transforms[0];
    EXPECT_LT(Length(m[0] * point[0] + m[1] * point[1] + m[2] * point[2] + m[3] - want), 1e-12);
    EXPECT_LT(Length(even ? Placed(poses[0], point) - want : poses[0].translation - m[3]), 1e-12);
  }
}

}  // namespace
}  // namespace curvecast
