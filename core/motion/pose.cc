#include "curvecast/core/motion/pose.h"

#include "curvecast/core/math/elementary.h"

namespace curvecast {

Affine3 ToAffine(const NodePose& pose) {
  Affine3 affine = {Vec3{}, Vec3{}, Vec3{}, pose.translation};
  for (int axis = 0; axis < 3; ++axis) {
    affine[axis].at[axis] = pose.scale[axis];
    affine[axis] = Rotate(pose.rotation, affine[axis]);
  }
  return affine;
}

Affine3 Compose(const Affine3& second, const Affine3& first) {
  Affine3 both;
  for (size_t i = 0; i < both.size(); ++i)
    both[i] = second[0] * first[i][0] + second[1] * first[i][1] + second[2] * first[i][2];
  both[3] = both[3] + second[3];
  return both;
}

Quaternion FromEuler(const Vec3& angles) {
  Quaternion rotation = kNoRotation;
  for (const int axis : {2, 0, 1}) {
    const auto [sine, cosine] = SinCos(angles[axis] / 2);
    Quaternion turn = {0, 0, 0, cosine};
    turn.at[axis] = sine;
    rotation = Compose(turn, rotation);
  }
  return rotation;
}

}  // namespace curvecast
