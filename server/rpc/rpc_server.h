#pragma once

#include <memory>
#include <string>

#include "curvecast/core/result.h"
#include "curvecast/server/api/access/certificate.h"

namespace curvecast {

class Api;

// Serves the API over gRPC, with the standard health and reflection services, until it is
// destroyed. Destroying it gives running calls a moment to finish, then cancels them.
class RpcServer {
 public:
  // `address` is HOST:PORT, where port 0 picks a free one. `api` must outlive the server. With
  // `tls`, the port takes nothing else.
  [[nodiscard]] static Result<std::unique_ptr<RpcServer>> Start(
      Api& api, const std::string& address, const std::shared_ptr<const CurrentCertificate>& tls);

  virtual ~RpcServer() = default;

  // HOST:PORT, with the port that it really has.
  [[nodiscard]] virtual const std::string& address() const = 0;
};

}  // namespace curvecast
