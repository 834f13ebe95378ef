#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "curvecast/core/result.h"
#include "curvecast/core/world/revisions/shared_slot.h"

// OpenSSL's SSL_CTX.
struct ssl_ctx_st;

namespace curvecast {

// What both ports show their clients, and ask of them. Immutable: share it freely between threads.
class Certificate {
 public:
  // The contents of PEM files.
  struct Pem {
    std::string chain;
    std::string key;
    // If not empty, each client must show a certificate that one of these has signed.
    std::string client_authorities;
  };

  // Fails, naming the flag at fault, unless OpenSSL can serve with these.
  [[nodiscard]] static Result<Certificate> Create(Pem pem);

  [[nodiscard]] const Pem& pem() const { return pem_; }

  // For SSL_new. It takes TLS 1.2 and later.
  [[nodiscard]] ssl_ctx_st* context() const { return context_.get(); }

  // Whether it lists this very host name. A wildcard does not count.
  [[nodiscard]] bool Names(std::string_view host) const;

 private:
  Pem pem_;
  std::shared_ptr<ssl_ctx_st> context_;
};

// The certificate for new connections. It is never empty.
using CurrentCertificate = SharedSlot<Certificate>;

}  // namespace curvecast
