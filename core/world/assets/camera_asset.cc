#include "curvecast/core/world/assets/camera_asset.h"

#include "curvecast/core/world/assets/conversions.h"

namespace curvecast {
namespace {

Result<CameraTrigger> ToTrigger(const v1::CameraTrigger& message) {
  CameraTrigger trigger;
  const auto read =
      ReadPairs({{"from", message.from(), trigger.from}, {"to", message.to(), trigger.to}});
  if (!read) return Forward(read);
  if (message.has_increasing()) trigger.increasing = ToCameraMode(message.increasing());
  if (message.has_decreasing()) trigger.decreasing = ToCameraMode(message.decreasing());
  return trigger;
}

Result<CameraSpec> ToSpec(const v1::CameraRig& message) {
  CameraSpec spec{.half_life_ms = message.half_life_ms(),
                  .mode = ToCameraMode(message.mode()),
                  .pixel_size = message.pixel_size()};
  Box<Vec2> bounds{};
  const auto read = ReadPairs({
      {"view_size", message.view_size(), spec.view_size},
      {"box_size", message.box_size(), spec.box_size, false},
      {"view_offset", message.view_offset(), spec.view_offset, false},
      {"bounds.min", message.bounds().min(), bounds.min, message.has_bounds()},
      {"bounds.max", message.bounds().max(), bounds.max, message.has_bounds()},
  });
  if (!read) return Forward(read);
  if (message.has_bounds()) spec.bounds = bounds;
  if (message.has_framing()) {
    const v1::CameraFraming& given = message.framing();
    CameraFraming& framing = spec.framing.emplace(CameraFraming{given.margin()});
    if (given.has_min_scale()) framing.min_scale = given.min_scale();
    if (given.has_max_scale()) framing.max_scale = given.max_scale();
  }
  if (message.triggers_size() > kMaxCameraTriggers) {
    return InvalidArgument("triggers: must be at most {}, got {}", kMaxCameraTriggers,
                           message.triggers_size());
  }
  for (int i = 0; i < message.triggers_size(); ++i) {
    const auto trigger = ToTrigger(message.triggers(i));
    if (!trigger) return InvalidArgument("triggers[{}].{}", i, trigger.error().message);
    spec.triggers.push_back(*trigger);
  }
  return spec;
}

}  // namespace

void CameraAsset::Measure(const v1::MeasureRequest& /*request*/, v1::MeasureResponse& out) const {
  if (const auto& bounds = rig_.spec().bounds) SetBounds(bounds->min, bounds->max, out);
}

Result<> ReadPairs(std::initializer_list<PairField> fields) {
  for (const PairField& field : fields) {
    if (field.numbers.empty() && !field.required) continue;
    const auto pair = ToPoint<Vec2>(field.numbers);
    if (!pair) return Forward(pair, field.name);
    field.out = *pair;
  }
  return {};
}

namespace {

Result<AssetPtr> CompileCamera(const v1::CameraRig& spec) {
  auto rig = ToSpec(spec).and_then(CameraRig::Create);
  if (!rig) return Forward(rig);
  return std::make_shared<CameraAsset>(std::move(*rig));
}

}  // namespace

constinit const AssetKind kCameraKind{.field = v1::Asset::kCameraRig,
                                      .name = "camera_rig",
                                      .compile = [](const v1::Asset& spec, const PartFinder&) {
                                        return CompileCamera(spec.camera_rig());
                                      }};

}  // namespace curvecast
