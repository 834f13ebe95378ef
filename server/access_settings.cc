#include "curvecast/server/access_settings.h"

#include <arpa/inet.h>
#include <openssl/pem.h>
#include <spdlog/spdlog.h>

#include <cerrno>
#include <cstdio>
#include <cstring>

#include "curvecast/server/api/address.h"

namespace curvecast {
namespace {

// Any name but localhost counts as beyond, since it may come to mean anything. What is no address
// at all is left for its port to refuse.
bool IsBeyondLoopback(const std::string& text) {
  const auto address = SplitAddress(text);
  if (!address || address->host == "localhost") return false;
  const std::string host = address->BareHost();
  in_addr four{};
  if (inet_pton(AF_INET, host.c_str(), &four) == 1) return ntohl(four.s_addr) >> 24U != 127;
  in6_addr six{};
  return inet_pton(AF_INET6, host.c_str(), &six) != 1 || !IN6_IS_ADDR_LOOPBACK(&six);
}

Result<> CheckExposure(const Settings& settings) {
  const bool has_tls = !settings.tls_cert.empty();
  if (has_tls && IsBeyondLoopback(settings.http)) {
    return InvalidArgument(
        "--http {}: this port has no TLS, so with --tls-cert it must be on loopback or off; put a "
        "proxy with TLS in front of it",
        settings.http);
  }
  if (settings.allow_anonymous && !settings.tokens.empty()) {
    return InvalidArgument("--allow-anonymous: cannot go with --tokens");
  }
  for (const auto& [flag, address] :
       {std::pair("--listen", settings.listen), std::pair("--http", settings.http)}) {
    if (!IsBeyondLoopback(address) || settings.allow_anonymous) continue;
    if (settings.tokens.empty()) {
      return InvalidArgument(
          "{} {}: beyond loopback, anyone could change the catalog; give --tokens FILE, or "
          "--allow-anonymous to accept that",
          flag, address);
    }
    if (!has_tls) spdlog::warn("{} {} has no TLS, so tokens can be overheard", flag, address);
  }
  return {};
}

// The error leaves the path out, in case a secret was given in its place.
Result<std::string> ReadSmallFile(const std::string& path) {
  constexpr size_t kMostBytes = 4 << 20;
  const std::unique_ptr<FILE, int (*)(FILE*)> file(std::fopen(path.c_str(), "rb"), std::fclose);
  std::string text(kMostBytes + 1, '\0');
  if (file) text.resize(std::fread(text.data(), 1, text.size(), file.get()));
  if (!file || std::ferror(file.get()) != 0) {
    return InvalidArgument("cannot read the file: {}", std::strerror(errno));
  }
  if (text.size() > kMostBytes) return InvalidArgument("the file must be at most 4 MiB");
  text.shrink_to_fit();
  return text;
}

// The first object of its kind in `pem`, or null. It never asks for a passphrase.
template <typename T>
std::shared_ptr<T> ReadPem(const std::string& pem, T* (*read)(BIO*, T**, pem_password_cb*, void*),
                           void (*release)(T*)) {
  const std::unique_ptr<BIO, int (*)(BIO*)> source(
      BIO_new_mem_buf(pem.data(), static_cast<int>(pem.size())), BIO_free);
  const auto no_passphrase = [](char*, int, int, void*) { return -1; };
  return {read(source.get(), nullptr, no_passphrase, nullptr), release};
}

// gRPC would report each of these faults as a port that cannot be opened.
Result<ServerTls> ReadTls(const Settings& settings) {
  if (settings.tls_cert.empty() || settings.tls_key.empty()) {
    return InvalidArgument("TLS needs both --tls-cert and --tls-key");
  }
  const auto chain = ReadSmallFile(settings.tls_cert);
  if (!chain) return Forward(chain, "--tls-cert");
  const auto certificate = ReadPem(*chain, PEM_read_bio_X509, X509_free);
  if (!certificate) return InvalidArgument("--tls-cert: the file holds no PEM certificate");
  const auto key = ReadSmallFile(settings.tls_key);
  if (!key) return Forward(key, "--tls-key");
  const auto parsed = ReadPem(*key, PEM_read_bio_PrivateKey, EVP_PKEY_free);
  if (!parsed) return InvalidArgument("--tls-key: the file holds no PEM key without a passphrase");
  if (X509_check_private_key(certificate.get(), parsed.get()) != 1) {
    return InvalidArgument("--tls-key: is not the key of the certificate in --tls-cert");
  }
  if (settings.tls_client_ca.empty()) return ServerTls{*chain, *key};
  const auto client_ca = ReadSmallFile(settings.tls_client_ca);
  if (!client_ca) return Forward(client_ca, "--tls-client-ca");
  if (!ReadPem(*client_ca, PEM_read_bio_X509, X509_free)) {
    return InvalidArgument("--tls-client-ca: the file holds no PEM certificate");
  }
  return ServerTls{*chain, *key, *client_ca};
}

}  // namespace

Result<AccessSettings> ReadAccessSettings(const Settings& settings) {
  if (auto ok = CheckExposure(settings); !ok) return Forward(ok);
  AccessSettings access;
  if (!settings.tokens.empty()) {
    auto tokens = ReadSmallFile(settings.tokens).and_then(Tokens::Parse);
    if (!tokens) return Forward(tokens, "--tokens");
    access.tokens = std::make_shared<Tokens>(std::move(*tokens));
  }
  if (!settings.tls_cert.empty() || !settings.tls_key.empty() || !settings.tls_client_ca.empty()) {
    auto tls = ReadTls(settings);
    if (!tls) return Forward(tls);
    access.tls = std::move(*tls);
  }
  return access;
}

}  // namespace curvecast
