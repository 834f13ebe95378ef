#pragma once

#include <string_view>

#include "curvecast/client/formats/import.h"

namespace curvecast {

// Reads the AnimationClips in decoded text that Unity saved: a track for each curve, called
// "node/property", a frame track for each sprite curve, and "events". Space is mirrored in z, which
// makes it right-handed. If there are several clips, each has a folder.
[[nodiscard]] Result<Imported> ReadUnityClips(std::string_view text);

}  // namespace curvecast
