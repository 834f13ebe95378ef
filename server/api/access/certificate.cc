#include "curvecast/server/api/access/certificate.h"

#include <openssl/err.h>
#include <openssl/pem.h>
#include <openssl/ssl.h>
#include <openssl/x509v3.h>

#include <vector>

namespace curvecast {
namespace {

using PemSource = std::unique_ptr<BIO, int (*)(BIO*)>;
using OwnedX509 = std::unique_ptr<X509, void (*)(X509*)>;

PemSource SourceOf(const std::string& pem) {
  return {BIO_new_mem_buf(pem.data(), static_cast<int>(pem.size())), BIO_free};
}

int NoPassphrase(char* /*buffer*/, int /*size*/, int /*writing*/, void* /*data*/) { return -1; }

Failure OpenSslRefuses() {
  const char* reason = ERR_reason_error_string(ERR_peek_last_error());
  return InvalidArgument("OpenSSL refuses it: {}", reason != nullptr ? reason : "no reason given");
}

Result<std::vector<OwnedX509>> ReadCertificates(const std::string& pem) {
  ERR_clear_error();
  const PemSource source = SourceOf(pem);
  std::vector<OwnedX509> all;
  while (X509* one = PEM_read_bio_X509_AUX(source.get(), nullptr, NoPassphrase, nullptr)) {
    all.emplace_back(one, X509_free);
  }
  if (all.empty()) return InvalidArgument("the file holds no PEM certificate");
  if (ERR_GET_REASON(ERR_peek_last_error()) != PEM_R_NO_START_LINE) {
    return InvalidArgument("certificate {} in the file is damaged or cut short", all.size() + 1);
  }
  return all;
}

Result<> UseChain(SSL_CTX* context, const std::string& pem) {
  const auto chain = ReadCertificates(pem);
  if (!chain) return Forward(chain);
  if (SSL_CTX_use_certificate(context, chain->front().get()) != 1) return OpenSslRefuses();
  for (size_t i = 1; i < chain->size(); ++i) {
    if (SSL_CTX_add1_chain_cert(context, (*chain)[i].get()) != 1) return OpenSslRefuses();
  }
  return {};
}

Result<> UseKey(SSL_CTX* context, const std::string& pem) {
  const std::unique_ptr<EVP_PKEY, void (*)(EVP_PKEY*)> key(
      PEM_read_bio_PrivateKey(SourceOf(pem).get(), nullptr, NoPassphrase, nullptr), EVP_PKEY_free);
  if (!key) return InvalidArgument("the file holds no PEM key without a passphrase");
  if (X509_check_private_key(SSL_CTX_get0_certificate(context), key.get()) != 1) {
    return InvalidArgument("is not the key of the certificate in --tls-cert");
  }
  if (SSL_CTX_use_PrivateKey(context, key.get()) != 1) return OpenSslRefuses();
  return {};
}

Result<> RequireClientsOf(SSL_CTX* context, const std::string& pem) {
  const auto authorities = ReadCertificates(pem);
  if (!authorities) return Forward(authorities);
  for (const OwnedX509& authority : *authorities) {
    // A browser picks its certificate by the names that the second call lists.
    if (X509_STORE_add_cert(SSL_CTX_get_cert_store(context), authority.get()) != 1 ||
        SSL_CTX_add_client_CA(context, authority.get()) != 1) {
      return OpenSslRefuses();
    }
  }
  SSL_CTX_set_verify(context, SSL_VERIFY_PEER | SSL_VERIFY_FAIL_IF_NO_PEER_CERT, nullptr);
  return {};
}

void SetProtocol(SSL_CTX* context) {
  SSL_CTX_set_min_proto_version(context, TLS1_2_VERSION);
  // TLS 1.2 is held to the ciphers that gRPC takes: forward secret, and authenticated.
  SSL_CTX_set_cipher_list(context, "ECDHE+AESGCM:ECDHE+CHACHA20");
  SSL_CTX_set_options(context, SSL_OP_NO_RENEGOTIATION);
  SSL_CTX_set_mode(context, SSL_MODE_ENABLE_PARTIAL_WRITE | SSL_MODE_RELEASE_BUFFERS);
  // Sessions resume by tickets, which take no memory here and end with this context.
  SSL_CTX_set_session_cache_mode(context, SSL_SESS_CACHE_OFF);
  // Without this, a client with a certificate fails its handshake when it tries to resume.
  constexpr unsigned char kSessionContext[] = "curvecast";
  SSL_CTX_set_session_id_context(context, kSessionContext, sizeof kSessionContext);
}

}  // namespace

Result<Certificate> Certificate::Create(Pem pem) {
  Certificate made;
  made.context_.reset(SSL_CTX_new(TLS_server_method()), SSL_CTX_free);
  SSL_CTX* context = made.context();
  if (context == nullptr) return Fail(ErrorCode::kInternal, "OpenSSL cannot start");
  SetProtocol(context);
  if (auto ok = UseChain(context, pem.chain); !ok) return Forward(ok, "--tls-cert");
  if (auto ok = UseKey(context, pem.key); !ok) return Forward(ok, "--tls-key");
  if (!pem.client_authorities.empty()) {
    auto ok = RequireClientsOf(context, pem.client_authorities);
    if (!ok) return Forward(ok, "--tls-client-ca");
  }
  made.pem_ = std::move(pem);
  return made;
}

bool Certificate::Names(std::string_view host) const {
  // To OpenSSL, a dot at the start means any name that ends so.
  if (host.empty() || host.starts_with('.')) return false;
  constexpr unsigned kExactly = X509_CHECK_FLAG_NO_WILDCARDS | X509_CHECK_FLAG_NEVER_CHECK_SUBJECT;
  return X509_check_host(SSL_CTX_get0_certificate(context()), host.data(), host.size(), kExactly,
                         nullptr) == 1;
}

}  // namespace curvecast
