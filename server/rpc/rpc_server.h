#pragma once

#include <memory>
#include <optional>
#include <string>

#include "curvecast/core/result.h"

namespace curvecast {

class Api;

// The contents of PEM files.
struct ServerTls {
  std::string certificate_chain;
  std::string key;
  // If not empty, each client must show a certificate that one of these has signed.
  std::string client_authorities;
};

// Serves the API over gRPC, with the standard health and reflection services, until it is
// destroyed. Destroying it gives running calls a moment to finish, then cancels them.
class RpcServer {
 public:
  // `address` is HOST:PORT, where port 0 picks a free one. `api` must outlive the server.
  [[nodiscard]] static Result<std::unique_ptr<RpcServer>> Start(
      Api& api, const std::string& address, const std::optional<ServerTls>& tls);

  virtual ~RpcServer() = default;

  // HOST:PORT, with the port that it really has.
  [[nodiscard]] virtual const std::string& address() const = 0;
};

}  // namespace curvecast
