#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "curvecast/v1/commit.pb.h"

namespace curvecast {

// One put of an asset, and the version that commit.proto says it makes.
struct ChainLink {
  v1::StoredAsset put;
  // Nothing if the put is a patch that does not fit. That ends the chain.
  std::optional<v1::StoredAsset> whole;
};

// Reads a Commit, whose first puts become revisions 1, 2, 3 and so on of one asset. Empty if it is
// none. A short input could not spell out long lists, nor often make the sums agree. So a put's
// `run`, modulo 1,024, adds so many items, each unlike any other, and a patch with no
// `base_revision` is cut or stretched to fit.
[[nodiscard]] std::vector<ChainLink> ReadChain(std::string_view input);

}  // namespace curvecast
