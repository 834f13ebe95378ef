#pragma once

#include <string_view>

#include "curvecast/client/formats/import/conversion/axis_map.h"

namespace curvecast {

// The name that `property` has in the new axes: "scale.y" may become "scale.z". `size` is how many
// numbers its values have.
[[nodiscard]] std::string ConvertedProperty(const AxisList& axes, const std::string& property,
                                            int size);

// Applies `axes` and `scale` of the options to a track that drives `property`, which may be empty.
// Returns what the user should know about it, if anything.
[[nodiscard]] std::string_view ConvertTrack(const ImportOptions& options, Quantity quantity,
                                            const std::string& property, v1::Track& track);

// The same turn, or the same factors along the axes, in the new axes.
void ConvertQuaternion(const AxisList& axes, Coordinates& numbers);
void ConvertFactors(const AxisList& axes, Coordinates& numbers, double missing);

}  // namespace curvecast
