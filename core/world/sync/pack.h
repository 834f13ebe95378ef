#pragma once

// A pack file is the text "curvecast pack 1\n", where 1 is the format version, then a v1::Pack,
// then that message's CRC-32 in little-endian order.

#include <string>
#include <string_view>

#include "curvecast/core/result.h"
#include "curvecast/v1/pack.pb.h"

namespace curvecast {

[[nodiscard]] std::string EncodePack(const v1::Pack& pack);

// Whether `bytes` start as a pack of any version does.
[[nodiscard]] bool LooksLikePack(std::string_view bytes);

// Fails for anything but a whole, undamaged pack in a version that this one reads.
[[nodiscard]] Result<v1::Pack> DecodePack(std::string_view bytes);

}  // namespace curvecast
