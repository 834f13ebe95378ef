#include "curvecast/client/formats/import/conversion/convert_motion.h"

#include <algorithm>

#include "curvecast/client/formats/import/conversion/axis_map.h"

namespace curvecast {
namespace {

// Multiplies those of the named fields that are set, so that the others keep their defaults.
void ScaleFields(double scale, google::protobuf::Message& message,
                 std::initializer_list<const char*> names) {
  const auto& reflection = *message.GetReflection();
  for (const char* name : names) {
    const auto* const field = message.GetDescriptor()->FindFieldByName(name);
    if (!reflection.HasField(message, field)) continue;
    reflection.SetDouble(&message, field, reflection.GetDouble(message, field) * scale);
  }
}

v1::CameraRig::Mode WithAxesSwapped(v1::CameraRig::Mode mode) {
  if (mode == v1::CameraRig::X_LOCKED) return v1::CameraRig::Y_LOCKED;
  return mode == v1::CameraRig::Y_LOCKED ? v1::CameraRig::X_LOCKED : mode;
}

void ConvertTrigger(const AxisList& axes, double scale, v1::CameraTrigger& trigger) {
  MapAxes(axes, scale, *trigger.mutable_from());
  MapAxes(axes, scale, *trigger.mutable_to());
  if (axes.empty() || trigger.from().empty() || trigger.to().empty()) return;
  const int crossed = trigger.from(0) == trigger.to(0) ? 0 : 1;
  const v1::CameraTrigger old = trigger;
  trigger.clear_increasing();
  trigger.clear_decreasing();
  const auto set = [&](bool was_increasing, v1::CameraRig::Mode mode) {
    if (axes[0].source == 1) mode = WithAxesSwapped(mode);
    if (was_increasing == (axes[crossed].sign > 0)) {
      trigger.set_increasing(mode);
    } else {
      trigger.set_decreasing(mode);
    }
  };
  if (old.has_increasing()) set(true, old.increasing());
  if (old.has_decreasing()) set(false, old.decreasing());
}

void ConvertBounds(const AxisList& axes, double scale, v1::Bounds& bounds) {
  Coordinates& low = *bounds.mutable_min();
  Coordinates& high = *bounds.mutable_max();
  MapAxes(axes, scale, low);
  MapAxes(axes, scale, high);
  for (int i = 0; i < std::min({low.size(), high.size(), static_cast<int>(axes.size())}); ++i) {
    if (axes[i].sign < 0) std::swap(low[i], high[i]);
  }
}

bool LocksToPlatforms(const v1::CameraRig& rig) {
  constexpr auto kMode = v1::CameraRig::PLATFORM_LOCKED;
  const auto switches = [&](const v1::CameraTrigger& trigger) {
    return trigger.increasing() == kMode || trigger.decreasing() == kMode;
  };
  return rig.mode() == kMode || std::any_of(rig.triggers().begin(), rig.triggers().end(), switches);
}

}  // namespace

void ScaleMarkers(double scale, google::protobuf::RepeatedPtrField<v1::PathMarker>& markers) {
  for (v1::PathMarker& marker : markers) ScaleFields(scale, marker, {"distance"});
}

void ScaleRoute(double scale, v1::Route& route) {
  for (v1::Leg& leg : *route.mutable_legs()) {
    ScaleFields(scale, leg, {"from_distance", "to_distance"});
  }
  ScaleMarkers(scale, *route.mutable_markers());
}

void ConvertMover(const ImportOptions& options, v1::Mover& mover) {
  const double scale = options.scale;
  ScaleFields(scale, mover, {"speed", "exit_speed", "from_distance", "to_distance"});
  ScaleFields(SwapsSides(options.axes) ? -scale : scale, mover, {"side_offset"});
  for (v1::Stop& stop : *mover.mutable_stops()) ScaleFields(scale, stop, {"distance"});
  if (mover.has_route()) ScaleRoute(scale, *mover.mutable_route());
  if (mover.has_follows()) ScaleFields(scale, *mover.mutable_follows(), {"behind"});
  if (mover.has_drive()) {
    ScaleFields(scale, *mover.mutable_drive(),
                {"top_speed", "acceleration", "braking", "cornering"});
  }
}

std::string_view ConvertDolly(const ImportOptions& options, v1::Dolly& dolly) {
  const bool flattens = options.axes.size() == 2;
  const AxisList axes = flattens ? AxisList() : options.axes;
  MapAxes(axes, options.scale, *dolly.mutable_look_at_point());
  MapAxes(axes, options.scale, *dolly.mutable_look_offset());
  return flattens ? "only scale it, since a dolly needs three axes" : "";
}

std::string_view ConvertCameraRig(const ImportOptions& options, v1::CameraRig& rig) {
  const double scale = options.scale;
  const auto is_in_plane = [](Axis axis) { return axis.sign != 0 && axis.source < 2; };
  const bool stays_flat =
      options.axes.size() < 3 && std::all_of(options.axes.begin(), options.axes.end(), is_in_plane);
  const AxisList axes = stays_flat ? options.axes : AxisList();
  AxisList of_sizes = axes;
  for (Axis& axis : of_sizes) axis.sign = 1;

  MapAxes(of_sizes, scale, *rig.mutable_view_size());
  MapAxes(of_sizes, scale, *rig.mutable_box_size());
  MapAxes(axes, scale, *rig.mutable_view_offset());
  ScaleFields(scale, rig, {"pixel_size"});
  if (rig.has_framing()) ScaleFields(scale, *rig.mutable_framing(), {"margin"});
  if (rig.has_bounds()) ConvertBounds(axes, scale, *rig.mutable_bounds());
  for (v1::CameraTrigger& trigger : *rig.mutable_triggers()) ConvertTrigger(axes, scale, trigger);
  if (!stays_flat) return "only scale it, since a camera rig needs the two axes x and y";
  if (axes.empty() || axes[0].source == 0) return {};
  rig.set_mode(WithAxesSwapped(rig.mode()));
  return LocksToPlatforms(rig) ? "swap x and y, but PLATFORM_LOCKED still locks y" : "";
}

}  // namespace curvecast
