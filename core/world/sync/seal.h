#pragma once

// The `sequence` and `checksum` of a SyncResponse.

#include <cstdint>
#include <string>
#include <string_view>

#include "curvecast/core/result.h"
#include "curvecast/v1/sync.pb.h"

namespace curvecast {

// Adds the two fields to the bytes of a SyncResponse that has neither.
[[nodiscard]] std::string Sealed(std::string bytes, uint64_t sequence = 0);

// Fails with kDataLoss unless `bytes` are a whole, undamaged SyncResponse.
[[nodiscard]] Result<v1::SyncResponse> Unsealed(std::string_view bytes);

}  // namespace curvecast
