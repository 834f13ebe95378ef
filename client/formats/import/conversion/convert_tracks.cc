#include "curvecast/client/formats/import/conversion/convert_tracks.h"

#include <algorithm>

namespace curvecast {
namespace {

// Calls `convert` with the numbers of each key, and with whether they are a value and not a slope.
template <typename Convert>
void ConvertKeys(v1::Track& track, Convert convert) {
  for (v1::Key& key : *track.mutable_keys()) {
    convert(*key.mutable_value(), true);
    convert(*key.mutable_in_slope(), false);
    convert(*key.mutable_out_slope(), false);
  }
}

// An axis of rotation turns as a position does, but a mirror also reverses the sense of rotation.
AxisList MapOfTurns(const AxisList& axes) {
  AxisList map = Completed(axes);
  for (Axis& axis : map) axis.sign *= Handedness(axes, false);
  return map;
}

// A property that is one axis of a node's place, and where that axis goes.
struct OneAxis {
  std::string part;
  size_t target;
};

std::optional<OneAxis> OneAxisOf(const AxisList& axes, std::string property, int size) {
  if (size != 1) return std::nullopt;
  if (property == "rotation") property = "euler.z";
  const AxisList all = Completed(axes);
  for (const char* part : {"translation", "euler", "scale"}) {
    for (size_t target = 0; target < 3; ++target) {
      if (property == fmt::format("{}.{}", part, "xyz"[all[target].source]))
        return OneAxis{part, target};
    }
  }
  return std::nullopt;
}

double FactorAlong(const OneAxis& one, const ImportOptions& options) {
  const AxisList& axes = options.axes;
  if (one.part == "euler") return MapOfTurns(axes)[one.target].sign;
  if (one.part == "scale") return 1;
  return options.scale * (axes.empty() ? 1 : one.target < axes.size() ? axes[one.target].sign : 0);
}

}  // namespace

void ConvertQuaternion(const AxisList& axes, Coordinates& numbers) {
  AxisList map = MapOfTurns(axes);
  map.push_back({3, 1});
  MapAxes(map, 1, numbers);
}

// Factors along the axes change places, but have no sign and no unit.
void ConvertFactors(const AxisList& axes, Coordinates& numbers, double missing) {
  if (numbers.size() < 2) return;
  AxisList map = Completed(axes);
  map.resize(axes.size());
  for (Axis& axis : map) axis.sign = 1;
  MapAxes(map, 1, numbers, missing);
}

std::string ConvertedProperty(const AxisList& axes, const std::string& property, int size) {
  const std::optional<OneAxis> one = OneAxisOf(axes, property, size);
  if (!one || (property == "rotation" && one->target == 2)) return property;
  return fmt::format("{}.{}", one->part, "xyz"[one->target]);
}

std::string_view ConvertTrack(const ImportOptions& options, Quantity quantity,
                              const std::string& property, v1::Track& track) {
  const AxisList& axes = options.axes;
  const int size = track.keys().empty() ? 0 : track.keys(0).value_size();
  if (quantity == Quantity::kUnknown && !property.empty()) {
    quantity = property == "translation" ? Quantity::kPosition : Quantity::kOther;
  }
  if (const std::optional<OneAxis> one = OneAxisOf(axes, property, size)) {
    const double factor = FactorAlong(*one, options);
    ConvertKeys(track, [&](Coordinates& numbers, bool) { MapAxes({}, factor, numbers); });
  } else if ((track.rotation() || property == "rotation") && size == 4) {
    ConvertKeys(track, [&](Coordinates& numbers, bool) { ConvertQuaternion(axes, numbers); });
  } else if (property == "euler" && size == 3) {
    ConvertKeys(track, [&](Coordinates& numbers, bool) { MapAxes(MapOfTurns(axes), 1, numbers); });
  } else if (quantity == Quantity::kScale || property == "scale") {
    ConvertKeys(track, [&](Coordinates& numbers, bool is_value) {
      ConvertFactors(axes, numbers, is_value ? 1 : 0);
    });
  } else if (quantity != Quantity::kOther && (size == 2 || size == 3)) {
    ConvertKeys(track, [&](Coordinates& numbers, bool) { MapAxes(axes, options.scale, numbers); });
    if (quantity == Quantity::kUnknown) return "take its values for a position";
  } else {
    return "leave it as it is, since its values are not a position";
  }
  if (!track.drives().property().empty())
    track.mutable_drives()->set_property(ConvertedProperty(axes, track.drives().property(), size));
  return {};
}

}  // namespace curvecast
