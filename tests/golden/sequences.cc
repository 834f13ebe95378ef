// The section on sequences.

#include "curvecast/core/motion/sequence.h"
#include "curvecast/tests/golden/corpus.h"

namespace curvecast::golden {
namespace {

Vec4 DrawFour(Corpus& corpus) {
  Vec4 four;
  for (double& number : four.at) number = corpus.Between(-2, 2);
  return four;
}

SequenceClip DrawClip(Corpus& corpus, int node) {
  constexpr std::pair<const char*, int> kProperties[] = {
      {"translation", 3}, {"translation.y", 1}, {"rotation", 4}, {"rotation", 1}, {"euler", 3},
      {"euler.x", 1},     {"scale", 1},         {"scale", 2},    {"fov", 1},      {"tint", 4}};
  const auto [property, dimensions] = kProperties[corpus.Below(std::size(kProperties))];
  const Quaternion from = Normalized(DrawFour(corpus));
  const Quaternion to = Normalized(DrawFour(corpus));
  return {node,
          property,
          dimensions,
          [=](double time_ms) { return Slerp(from, to, time_ms / 1000); },
          corpus.Between(0, 1000),
          corpus.Between(0.5, 2),
          corpus.Between(-100, 100),
          corpus.Between(200, 2000)};
}

}  // namespace

void Sequences(Corpus& corpus) {
  constexpr int kNodes = 8;
  for (int round = 0; round < 10; ++round) {
    std::vector<SequenceNode> nodes;
    std::vector<SequenceClip> clips;
    std::vector<SequenceCut> cuts;
    for (int node = 0; node < kNodes; ++node) {
      nodes.push_back({"",
                       static_cast<int>(corpus.Below(node + 1)) - 1,
                       {Narrow<Vec3>(DrawFour(corpus)), Normalized(DrawFour(corpus)),
                        Narrow<Vec3>(DrawFour(corpus))},
                       1.0});
      for (int i = 0; i < 5; ++i) clips.push_back(DrawClip(corpus, node));
      cuts.push_back({corpus.Between(0, 2000), node});
    }
    const Sequence sequence = Must(Sequence::Create(nodes, clips, cuts));
    std::array<NodePose, kNodes> poses;
    std::array<Affine3, kNodes> transforms;
    for (const double time_ms : corpus.Along(0, 2000, 10)) {
      sequence.Pose(time_ms, poses);
      sequence.ToWorld(poses, transforms);
      for (const NodePose& pose : poses) corpus.Add(pose.translation, pose.rotation, pose.scale);
      for (const Vec3& column : transforms.back()) corpus.Add(column);
      corpus.Add(sequence.FovAt(sequence.CameraAt(time_ms), time_ms));
    }
  }
}

}  // namespace curvecast::golden
