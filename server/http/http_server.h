#pragma once

#include <memory>
#include <string>
#include <vector>

#include "curvecast/core/result.h"
#include "curvecast/server/api/access/certificate.h"

namespace curvecast {
class Api;
}

namespace curvecast::http {

// Errors call these by the names of their flags.
struct ServerOptions {
  // HOST:PORT, where port 0 picks a free one.
  std::string address;
  std::vector<std::string> allowed_origins;
  std::vector<std::string> allowed_hosts;
  // A folder of files to serve in place of the built-in viewer. May be empty.
  std::string web_root;
  // If not null, the port answers nothing but health checks without TLS.
  std::shared_ptr<const CurrentCertificate> tls;
};

// Serves the viewer, the API as JSON and the WebSocket, until it is destroyed. Destroying it gives
// running calls a moment to finish, then cancels them.
class Server {
 public:
  // `api` must outlive the server.
  [[nodiscard]] static Result<std::unique_ptr<Server>> Start(Api& api, ServerOptions options);

  virtual ~Server() = default;

  // HOST:PORT, with the port that it really has.
  [[nodiscard]] virtual const std::string& address() const = 0;

  // Takes no more requests, ends watches and WebSockets, and starts that moment. It does not wait.
  virtual void BeginStop() = 0;
};

}  // namespace curvecast::http
