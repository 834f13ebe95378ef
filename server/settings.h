#pragma once

#include <optional>
#include <string>
#include <tl/expected.hpp>
#include <vector>

#include "curvecast/server/api/server_limits.h"

namespace curvecast {

// What the command line, the environment and a file ask of the server.
struct Settings {
  std::string listen = "127.0.0.1:7420";
  std::string store = "curvecast-store";
  std::string http = "127.0.0.1:7421";
  std::vector<std::string> allowed_origins;
  std::vector<std::string> allowed_hosts;
  std::string web_root;
  // Paths, or empty.
  std::string tokens;
  std::string tls_cert;
  std::string tls_key;
  std::string tls_client_ca;
  bool allow_anonymous = false;
  double lead_ms = 250;
  std::optional<double> max_prefix_lead_ms;
  std::string log_level = "info";
  std::string log_format = "text";
  ServerLimits limits;
  // If either is set, the store is copied and not served.
  std::string backup_to;
  std::string restore_from;
};

// The settings, or the status to exit with once help or an error has been printed.
[[nodiscard]] tl::expected<Settings, int> ReadSettings(int argc, char** argv);

}  // namespace curvecast
