#pragma once

#include <memory>
#include <string>
#include <vector>

#include "curvecast/core/result.h"
#include "curvecast/server/api/access/certificate.h"
#include "curvecast/server/http/request.h"

namespace curvecast::http {

// Keeps the other pages in a developer's browser away from the server. It is no access control: a
// program can send any headers. Immutable.
class Guard {
 public:
  // `origins` are like "http://localhost:5173", and `hosts` are names without a port. An error
  // names the flag at fault. `tls` may be null; the names in it are this server's too.
  [[nodiscard]] static Result<Guard> Create(const std::vector<std::string>& origins,
                                            const std::vector<std::string>& hosts,
                                            std::shared_ptr<const CurrentCertificate> tls);

  // Fails unless the request is for one of this server's names, and comes from its own page, from
  // an allowed origin or from no page at all. On a port with TLS, only a health check may come
  // without it.
  [[nodiscard]] Result<> Check(const Request& request) const;

  // Whether pages of this other origin may read replies.
  [[nodiscard]] bool Allows(std::string_view origin) const;

 private:
  [[nodiscard]] Result<> CheckHost(const std::string& host) const;

  std::vector<std::string> origins_;
  std::vector<std::string> hosts_ = {"localhost"};
  std::shared_ptr<const CurrentCertificate> tls_;
};

}  // namespace curvecast::http
