#pragma once

#include <grpcpp/security/server_credentials.h>

#include <memory>

#include "curvecast/server/api/access/certificate.h"

namespace curvecast {

// Credentials for one port, which give each new connection the certificate that is current then.
// They must outlive their server.
[[nodiscard]] std::shared_ptr<grpc::ServerCredentials> NewTlsCredentials(
    std::shared_ptr<const CurrentCertificate> certificate);

}  // namespace curvecast
