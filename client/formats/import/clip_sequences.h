#pragma once

// What the readers of animation clips share, to make each clip a sequence of its tracks.

#include <string>
#include <string_view>

#include "curvecast/client/formats/import.h"
#include "curvecast/core/motion/pose.h"

namespace curvecast {

// `text` as the name of a node or a property. One that is too long keeps its end, after a hash.
[[nodiscard]] std::string BindingText(std::string_view text);

// For a track or a frame track.
void SetDrives(std::string_view node, std::string_view property, v1::Asset& asset);

// Adds a copy of the newest asset, a track in degrees, that drives `property` in radians. It is
// negated if `sign` is -1.
void AddInRadians(std::string name, std::string_view property, double sign, Imported& imported);

// Leaves out of `node` what is the default.
void SetRest(const NodePose& pose, v1::SequenceNode& node);

// Loses any shear. A mirroring shows as the signs `mirror` in the scale.
[[nodiscard]] NodePose PoseOfAffine(const Affine3& affine, const Vec3& mirror);

// Turns `imported.clips` into sequences inside `folder`, once the other assets have their names,
// none of which changes. A sequence that would be refused gets a note instead.
void AddClipSequences(std::string_view folder, Imported& imported);

}  // namespace curvecast
