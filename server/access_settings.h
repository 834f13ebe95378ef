#pragma once

#include <memory>
#include <thread>

#include "curvecast/server/api/access/certificate.h"
#include "curvecast/server/api/access/tokens.h"
#include "curvecast/server/settings.h"

namespace curvecast {

// Who may use the server, from the files that its settings name.
struct AccessSettings {
  // Null if anyone may.
  std::shared_ptr<const CurrentTokens> tokens;
  // Null without TLS.
  std::shared_ptr<const CurrentCertificate> tls;
  // Keeps both up to date with their files. A bad file changes nothing, and is logged.
  std::jthread reloader;
};

// Fails for a bad file, and for settings that would expose a port further than they seem to.
[[nodiscard]] Result<AccessSettings> ReadAccessSettings(const Settings& settings);

}  // namespace curvecast
