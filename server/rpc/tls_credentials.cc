// gRPC's C++ API can only watch files by itself, and then takes up a broken certificate too. Its C
// API asks a callback before each handshake.

#include "curvecast/server/rpc/tls_credentials.h"

#include <grpc/grpc.h>
#include <grpc/grpc_security.h>

#include <mutex>
#include <type_traits>
#include <utility>

#if __has_include(<grpc/credentials.h>)
#include <grpc/credentials.h>
#endif

namespace curvecast {
namespace {

// Tells gRPC of each certificate once.
class CertificateFeed {
 public:
  explicit CertificateFeed(std::shared_ptr<const CurrentCertificate> current)
      : current_(std::move(current)) {}

  // The caller owns them.
  [[nodiscard]] grpc_server_credentials* NewCredentials() {
    const auto of_clients = current_->Load()->pem().client_authorities.empty()
                                ? GRPC_SSL_DONT_REQUEST_CLIENT_CERTIFICATE
                                : GRPC_SSL_REQUEST_AND_REQUIRE_CLIENT_CERTIFICATE_AND_VERIFY;
    return grpc_ssl_server_credentials_create_with_options(
        grpc_ssl_server_credentials_create_options_using_config_fetcher(of_clients, Fetch, this));
  }

 private:
  static grpc_ssl_certificate_config_reload_status Fetch(
      void* self, grpc_ssl_server_certificate_config** config) {
    auto& feed = *static_cast<CertificateFeed*>(self);
    const std::lock_guard lock(feed.mutex_);
    const auto before = std::exchange(feed.given_, feed.current_->Load());
    if (feed.given_ == before) return GRPC_SSL_CERTIFICATE_CONFIG_RELOAD_UNCHANGED;
    const Certificate::Pem& pem = feed.given_->pem();
    const grpc_ssl_pem_key_cert_pair pair{pem.key.c_str(), pem.chain.c_str()};
    // gRPC aborts without authorities, even where it asks no client for a certificate.
    const std::string& roots = pem.client_authorities.empty() ? pem.chain : pem.client_authorities;
    *config = grpc_ssl_server_certificate_config_create(roots.c_str(), &pair, 1);
    return GRPC_SSL_CERTIFICATE_CONFIG_RELOAD_NEW;
  }

  const std::shared_ptr<const CurrentCertificate> current_;
  std::mutex mutex_;
  std::shared_ptr<const Certificate> given_;
};

// Owns credentials of the C API. A current gRPC's base class does that by itself.
template <typename Base, bool = std::is_abstract_v<Base>>
class AdoptedCredentials : public Base {
 public:
  explicit AdoptedCredentials(grpc_server_credentials* credentials) : Base(credentials) {}
};

// That of gRPC 1.51 is only an interface.
template <typename Base>
class AdoptedCredentials<Base, true> : public Base {
 public:
  explicit AdoptedCredentials(grpc_server_credentials* credentials)
      : credentials_(credentials, grpc_server_credentials_release) {}

  void SetAuthMetadataProcessor(
      const std::shared_ptr<grpc::AuthMetadataProcessor>& /*processor*/) override {}

 private:
  int AddPortToServer(const std::string& address, grpc_server* server) override {
    return grpc_server_add_http2_port(server, address.c_str(), credentials_.get());
  }

  std::unique_ptr<grpc_server_credentials, void (*)(grpc_server_credentials*)> credentials_;
};

struct FedCredentials {
  explicit FedCredentials(std::shared_ptr<const CurrentCertificate> certificate)
      : feed(std::move(certificate)), credentials(feed.NewCredentials()) {}

  CertificateFeed feed;
  AdoptedCredentials<grpc::ServerCredentials> credentials;
};

}  // namespace

std::shared_ptr<grpc::ServerCredentials> NewTlsCredentials(
    std::shared_ptr<const CurrentCertificate> certificate) {
  const auto both = std::make_shared<FedCredentials>(std::move(certificate));
  return {both, &both->credentials};
}

}  // namespace curvecast
