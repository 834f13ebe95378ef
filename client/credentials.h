#pragma once

#include <grpcpp/security/credentials.h>

#include <memory>
#include <string>

#include "curvecast/client/client.h"

namespace curvecast {

// The token and the certificates that ClientOptions name. Internal to the client library.
struct Credentials {
  // Fails with kInvalidArgument for a bad file or token, and never repeats the token.
  [[nodiscard]] static Result<Credentials> Read(const ClientOptions& options);

  // Null for no TLS.
  std::shared_ptr<grpc::ChannelCredentials> tls;
  // "Bearer TOKEN", or empty.
  std::string authorization;
};

}  // namespace curvecast
