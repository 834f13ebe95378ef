#pragma once

#include <string>

#include "curvecast/client/cli/parsing/arguments.h"
#include "curvecast/client/client.h"

namespace curvecast::cli {

// A file of the form {"instances": [...]}, with the moment that the flags give.
[[nodiscard]] Result<v1::RebaseRequest> ReadInstances(const std::string& path,
                                                      const Arguments& arguments,
                                                      const Client& client);

}  // namespace curvecast::cli
