#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "curvecast/core/math/box.h"
#include "curvecast/core/math/vec.h"
#include "curvecast/core/result.h"

namespace curvecast {

enum class CameraMode { kFree, kXLocked, kYLocked, kPlatformLocked };

// A horizontal or vertical segment, ends included, that the target's centre may cross.
struct CameraTrigger {
  Vec2 from{};
  Vec2 to{};
  // The mode after a crossing towards greater x or y, and after one the other way.
  std::optional<CameraMode> increasing;
  std::optional<CameraMode> decreasing;
};

// The fields are those of CameraFraming in camera_rig.proto.
struct CameraFraming {
  double margin = 0;
  double min_scale = 1;
  std::optional<double> max_scale;
};

// The fields are those of CameraRig in camera_rig.proto.
struct CameraSpec {
  Vec2 view_size{};
  Vec2 box_size{};
  Vec2 view_offset{};
  std::optional<Box<Vec2>> bounds;
  double half_life_ms = 0;
  CameraMode mode = CameraMode::kFree;
  double pixel_size = 0;
  std::vector<CameraTrigger> triggers;
  std::optional<CameraFraming> framing;
};

// What the camera follows, as it is at one instant.
struct CameraTarget {
  double time_ms = 0;
  // Its centre.
  Vec2 position{};
  Vec2 size{};
  bool grounded = true;

  friend bool operator==(const CameraTarget&, const CameraTarget&) = default;
};

// One target that stands for several: the box around them. It has the time of the first, and is on
// the ground if any is. `members` must not be empty.
[[nodiscard]] CameraTarget GroupOf(std::span<const CameraTarget> members);

// All that a camera remembers. It stays good when the rig is edited.
struct CameraState {
  // The view's corner of least x and y: subtract it to draw. With snapping, it is on the grid.
  Vec2 corner{};
  // Where to draw the target's centre, from `corner`. With snapping, it is whole pixels.
  Vec2 target_on_screen{};
  // You may set this between steps.
  CameraMode mode = CameraMode::kFree;
  // The box's centre.
  Vec2 box{};
  // `corner` before snapping.
  Vec2 smooth_corner{};
  // The target at the last step.
  CameraTarget target;
  // For each axis, 1 or -1 for the way that the target last moved, and 0 if it has not yet. This
  // says which side of a trigger it is on when it stands exactly on the line.
  Vec2 last_direction{};
  // The view's size, as a multiple of `view_size`. 1 unless the rig has a framing.
  double scale = 1;

  friend bool operator==(const CameraState&, const CameraState&) = default;
};

// A trigger that fired.
struct CameraSwitch {
  // Its index in the spec.
  size_t trigger = 0;
  // When the target crossed it.
  double time_ms = 0;
  CameraMode mode = CameraMode::kFree;
};

// A 2D camera that follows a target. Immutable: share it freely between threads.
class CameraRig {
 public:
  // Fails, naming the field, if a number is out of range or a trigger is slanted or does nothing.
  [[nodiscard]] static Result<CameraRig> Create(const CameraSpec& spec);

  // Fail, naming the field, if a number is not finite or is beyond 1e15, or a size is negative.
  // Start and Step expect what passes these.
  [[nodiscard]] static Result<> Check(const CameraTarget& target);
  [[nodiscard]] static Result<> Check(const CameraState& state);

  // The camera at rest, with its box centred on `target`. Use it also to cut, as on a respawn.
  [[nodiscard]] CameraState Start(const CameraTarget& target) const;

  // The camera at `target.time_ms`. Call it after the target has moved, and before drawing.
  //
  // The target is taken to have moved evenly and straight since the last step, and the answer is
  // exact for that motion, so it does not depend on how a straight run is cut into steps. A time
  // before the last counts as no time. Triggers that fire are appended to `fired`, in order.
  [[nodiscard]] CameraState Step(const CameraState& state, const CameraTarget& target,
                                 std::vector<CameraSwitch>* fired = nullptr) const;

  [[nodiscard]] const CameraSpec& spec() const { return spec_; }

 private:
  struct Crossing;
  struct Crossings;

  explicit CameraRig(const CameraSpec& spec);

  void FindCrossings(const CameraState& state, Vec2 to, Crossings& crossings) const;
  [[nodiscard]] Box<double> Corners(int axis, double scale) const;
  [[nodiscard]] double UnboundedGoal(int axis, double box, double scale) const;
  [[nodiscard]] double Bounded(int axis, double corner, double scale) const;
  // The allowed scale that is nearest to that of a view which reaches so far from its centre.
  [[nodiscard]] double ScaleFor(Vec2 reach) const;
  [[nodiscard]] double GoalScale(const CameraTarget& target) const;
  // About the view's centre.
  void Zoom(double scale, CameraState& state) const;
  void Follow(const CameraTarget& target, bool grounded, double elapsed_ms,
              CameraState& state) const;
  [[nodiscard]] double SnappedPixel(int axis, const CameraState& before,
                                    const CameraState& after) const;
  void Frame(const CameraState& before, CameraState& after) const;

  CameraSpec spec_;
  // Where the view's corner may be, at scale 1.
  Box<Vec2> corners_;
  // For each axis, the indices of the triggers that lie across it, in order along it.
  std::array<std::vector<size_t>, 2> across_;
};

}  // namespace curvecast
