#include "curvecast/client/credentials.h"

#include <cerrno>
#include <cstring>
#include <fstream>

#include "curvecast/core/world/sync/token.h"

namespace curvecast {
namespace {

// The error leaves the path out, in case a secret was given in its place.
Result<std::string> ReadStart(const std::string& path, std::string_view what) {
  std::string text(4 << 20, '\0');
  std::ifstream file(path, std::ios::binary);
  file.read(text.data(), static_cast<std::streamsize>(text.size()));
  if (!file.is_open() || file.bad()) {
    return InvalidArgument("cannot read the {} file: {}", what, std::strerror(errno));
  }
  return text.substr(0, file.gcount());
}

// Empty if `path` is. `label` is how the first line of a PEM block of the right kind ends.
Result<std::string> ReadPem(const std::string& path, std::string_view what, const char* label) {
  if (path.empty()) return "";
  auto text = ReadStart(path, what);
  if (!text || text->find(std::string(label) + "-----") != std::string::npos) return text;
  return InvalidArgument("the {} file holds no PEM {}", what, label);
}

Result<std::string> ReadAuthorization(const ClientOptions& options) {
  Result<std::string> token = options.token;
  if (token->empty() && options.token_file.empty()) return "";
  if (token->empty()) token = ReadStart(options.token_file, "token");
  if (!token) return token;
  // On a character that a header cannot hold, gRPC would abort the program.
  if (auto ok = CheckToken(Trimmed(*token)); !ok) return Forward(ok);
  return fmt::format("Bearer {}", Trimmed(*token));
}

}  // namespace

Result<Credentials> Credentials::Read(const ClientOptions& options) {
  const auto authorization = ReadAuthorization(options);
  if (!authorization) return Forward(authorization);
  if (options.client_cert_file.empty() != options.client_key_file.empty()) {
    return InvalidArgument("a client certificate and its key must be given together");
  }
  if (!options.tls && options.tls_ca_file.empty() && options.client_cert_file.empty()) {
    return Credentials{nullptr, *authorization};
  }
  const auto roots = ReadPem(options.tls_ca_file, "CA", "CERTIFICATE");
  if (!roots) return Forward(roots);
  const auto chain = ReadPem(options.client_cert_file, "client certificate", "CERTIFICATE");
  if (!chain) return Forward(chain);
  const auto key = ReadPem(options.client_key_file, "client key", "PRIVATE KEY");
  if (!key) return Forward(key);
  return Credentials{grpc::SslCredentials({*roots, *key, *chain}), *authorization};
}

}  // namespace curvecast
