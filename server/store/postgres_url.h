#pragma once

#include <string>
#include <string_view>

#include "curvecast/core/result.h"

namespace curvecast {

// Fails if libpq cannot read `url`, or would take a password in it for something that messages
// show. The error quotes none of it.
[[nodiscard]] Result<> CheckPostgresUrl(const std::string& url);

// A URL that has passed that check, without its password or parameters, for messages.
[[nodiscard]] std::string WithoutSecrets(std::string_view url);

}  // namespace curvecast
