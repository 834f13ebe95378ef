#pragma once

#include <string>
#include <vector>

#include "curvecast/client/client.h"

// Gets of any size. A server refuses one call that asks for too much.
namespace curvecast::cli {

// As Client::Get, in as many calls as it takes. All the assets come from one revision.
[[nodiscard]] Result<v1::GetResponse> GetInBatches(const Client& client,
                                                   const v1::GetRequest& request);

// Those of `names` that exist at `revision`, in the same order.
[[nodiscard]] Result<v1::GetResponse> GetExisting(const Client& client,
                                                  const std::vector<std::string>& names,
                                                  uint64_t revision);

}  // namespace curvecast::cli
