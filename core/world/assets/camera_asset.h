#pragma once

#include <utility>

#include "curvecast/core/motion/camera.h"
#include "curvecast/core/world/assets/compiled_asset.h"
#include "curvecast/v1/camera_rig.pb.h"

namespace curvecast {

// One frame may fire every trigger, and must still fit in a message.
inline constexpr int kMaxCameraTriggers = 10'000;

static_assert(static_cast<int>(CameraMode::kXLocked) == v1::CameraRig::X_LOCKED &&
              static_cast<int>(CameraMode::kYLocked) == v1::CameraRig::Y_LOCKED &&
              static_cast<int>(CameraMode::kPlatformLocked) == v1::CameraRig::PLATFORM_LOCKED);
inline CameraMode ToCameraMode(v1::CameraRig::Mode mode) { return static_cast<CameraMode>(mode); }

// A camera's place depends on its past, so a rig is stepped: it has no axis to be sampled on.
class CameraAsset final : public CompiledAsset {
 public:
  explicit CameraAsset(CameraRig rig) : rig_(std::move(rig)) {}

  [[nodiscard]] const CameraRig& rig() const { return rig_; }

  [[nodiscard]] const char* kind() const override { return "camera_rig"; }
  [[nodiscard]] int dimensions() const override { return 2; }
  [[nodiscard]] ColumnSet columns() const override { return {}; }
  [[nodiscard]] std::optional<Extent> ExtentOn(v1::Axis::Kind /*axis*/) const override {
    return std::nullopt;
  }
  void Sample(const Sampling& /*sampling*/, std::span<const double> /*at*/,
              v1::Samples& /*out*/) const override {}
  void Measure(const v1::MeasureRequest& request, v1::MeasureResponse& out) const override;

 private:
  CameraRig rig_;
};

// A field of two numbers, and where it goes. One that is not required may be empty.
struct PairField {
  const char* name;
  const google::protobuf::RepeatedField<double>& numbers;
  Vec2& out;
  bool required = true;
};

[[nodiscard]] Result<> ReadPairs(std::initializer_list<PairField> fields);

extern const AssetKind kCameraKind;

}  // namespace curvecast
