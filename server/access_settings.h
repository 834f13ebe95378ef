#pragma once

#include <memory>
#include <optional>

#include "curvecast/server/api/access/tokens.h"
#include "curvecast/server/rpc/rpc_server.h"
#include "curvecast/server/settings.h"

namespace curvecast {

// Who may use the server, from the files that its settings name.
struct AccessSettings {
  // Null if anyone may.
  std::shared_ptr<const Tokens> tokens;
  std::optional<ServerTls> tls;
};

// Fails for a bad file, and for settings that would expose a port further than they seem to.
[[nodiscard]] Result<AccessSettings> ReadAccessSettings(const Settings& settings);

}  // namespace curvecast
