#pragma once

#include <cmath>
#include <string_view>

#include "curvecast/core/world/assets/name.h"
#include "curvecast/core/world/assets/path_asset.h"

namespace curvecast {

// Fails, with a reason for a note, if a spline that has `others` channels cannot take this one too.
[[nodiscard]] inline Result<> CheckChannel(std::string_view name, double value, size_t others) {
  constexpr double kLargest = 1e300;
  if (name.empty() || name.size() > kMaxNameBytes) {
    return InvalidArgument("a channel needs a name of 1 to {} bytes", kMaxNameBytes);
  }
  if (others >= kMaxChannels) {
    return InvalidArgument("a spline has at most {} channels", kMaxChannels);
  }
  if (std::abs(value) > kLargest) return InvalidArgument("{} is too large for a channel", value);
  return {};
}

}  // namespace curvecast
