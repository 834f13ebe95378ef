#include "curvecast/core/motion/sequence.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <deque>
#include <random>

#include "curvecast/core/math/elementary.h"
#include "curvecast/core/motion/internal/reading.h"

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

// The tracks fall into groups by their key times, wraps and clips' timing, and some suit none.
TEST(Sequence, NamingTheTracksChangesNoBitOfAPose) {
  std::mt19937 random(19);
  std::uniform_real_distribution<double> any(-1, 1);
  std::deque<Track<Vec3>> vectors;
  std::deque<Track<Vec4>> rotations;
  std::vector<SequenceClip> clips;
  const auto add = [&]<typename T>(std::deque<Track<T>>& tracks, int node, const char* property) {
    const auto interp = static_cast<Interp>(random() % 2 == 0 ? 0 : random() % 5);
    const double gap_ms = random() % 4 == 0 ? 30 : 40;
    std::vector<Key<T>> keys;
    keys.reserve(6);
    for (int i = 0; i < 6; ++i)
      keys.push_back(
          {gap_ms * i, MakeVec<kDimensions<T>>([&](int) { return any(random); }), interp});
    const Wrap wrap = random() % 4 == 0 ? Wrap::kClamp : Wrap::kLoop;
    const Track<T>* track = &tracks.emplace_back(
        Track<T>::Create(keys, wrap, {.rotation = kDimensions<T> == 4}).value());
    clips.push_back({.node = node,
                     .property = property,
                     .dimensions = kDimensions<T>,
                     .value = [track](double time_ms) { return Widen(track->At(time_ms)); },
                     .start_ms = random() % 8 == 0 ? 25.0 : 0.0,
                     .track = track});
  };
  const std::vector<SequenceNode> nodes(200);
  for (int node = 0; node < std::ssize(nodes); ++node) {
    add(rotations, node, "rotation");
    add(vectors, node, node % 2 == 0 ? "translation" : "scale");
    if (node % 9 == 0) add(vectors, node, node % 4 == 0 ? "translation" : "euler");
  }
  const Sequence named = Sequence::Create(nodes, clips).value();
  for (SequenceClip& clip : clips) clip.track = {};
  const Sequence plain = Sequence::Create(nodes, clips).value();
  std::vector<NodePose> got(nodes.size());
  std::vector<NodePose> want(nodes.size());
  for (double time_ms = -20; time_ms < 500; time_ms += 2.5) {
    named.Pose(time_ms, got);
    plain.Pose(time_ms, want);
    ASSERT_TRUE(std::ranges::equal(std::as_bytes(std::span(got)), std::as_bytes(std::span(want))))
        << time_ms;
  }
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
