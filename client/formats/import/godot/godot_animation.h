#pragma once

#include <string>

#include "curvecast/client/formats/import/documents/json_document.h"
#include "curvecast/client/formats/import/godot/godot_rig.h"
#include "curvecast/client/formats/import/track_writer.h"

namespace curvecast {

// Adds the tracks in the properties of an Animation, each called "folder/node/property". A method
// track becomes markers on "folder/node/calls". A track that is skipped gets a note. The whole is a
// clip, "folder".
[[nodiscard]] Result<> ReadGodotAnimation(const JsonDocument& animation, const std::string& folder,
                                          const GodotRig& rig, FittingTotals& totals,
                                          Imported& imported);

// Adds a frame track "folder/name" for each animation in the properties of a SpriteFrames. A
// frame's value is its place in its animation. Each drives the frame of `node`.
[[nodiscard]] Result<> ReadGodotSpriteFrames(const JsonDocument& sprite_frames,
                                             const std::string& folder, const std::string& node,
                                             FittingTotals& totals, Imported& imported);

}  // namespace curvecast
