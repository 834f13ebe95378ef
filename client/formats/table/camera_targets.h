#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "curvecast/core/motion/camera.h"
#include "curvecast/core/result.h"

namespace curvecast {

// Reads a table of one or more target states, in order of time. Its header names the columns
// time_ms, x and y, and may name width and height (else they are from `size`) and grounded (0, 1,
// false or true; else true). Any other column is passed over with a note.
[[nodiscard]] Result<std::vector<CameraTarget>> ReadCameraTargets(std::string_view bytes, Vec2 size,
                                                                  std::vector<std::string>& notes);

}  // namespace curvecast
