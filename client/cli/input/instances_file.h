#pragma once

#include <string>

#include "curvecast/client/cli/catalog/source.h"
#include "curvecast/client/cli/parsing/arguments.h"

namespace curvecast::cli {

// A file of the form {"instances": [...]}, with the moment that the flags give.
[[nodiscard]] Result<v1::RebaseRequest> ReadInstances(const std::string& path,
                                                      const Arguments& arguments,
                                                      const Source& source);

}  // namespace curvecast::cli
