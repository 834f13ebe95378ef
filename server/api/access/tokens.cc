#include "curvecast/server/api/access/tokens.h"

#include <openssl/crypto.h>
#include <openssl/sha.h>
#include <strings.h>

#include <algorithm>
#include <map>
#include <stdexcept>

#include "curvecast/core/world/assets/name.h"
#include "curvecast/core/world/sync/token.h"

namespace curvecast {
namespace {

// Removes the first word of `rest`, and the space around it.
std::string_view TakeWord(std::string_view& rest) {
  rest = Trimmed(rest);
  const std::string_view word = rest.substr(0, rest.find_first_of(" \t"));
  rest = Trimmed(rest.substr(word.size()));
  return word;
}

// The columns may be mixed up, so any of them could be the secret.
Result<Grant> ParseLine(std::string_view line) {
  const std::string_view access = TakeWord(line);
  if (access != "read-only" && access != "read-write") {
    return InvalidArgument("must start with read-only or read-write");
  }
  const std::string_view token = TakeWord(line);
  if (auto ok = CheckToken(token); !ok) return Forward(ok);
  if (line.starts_with('#') || line.find(" #") != std::string_view::npos ||
      line.find("\t#") != std::string_view::npos) {
    return InvalidArgument("a comment must have a line of its own");
  }
  if (!line.empty() && !CheckName(FolderOf(line))) {
    return InvalidArgument("the prefix must be a folder's name, as in level1 or match/7");
  }
  return Grant{Sha256(token), access == "read-write", std::string(FolderOf(line))};
}

}  // namespace

Digest Sha256(std::string_view bytes) {
  Digest digest{};
  const auto* data = reinterpret_cast<const unsigned char*>(bytes.data());
  if (SHA256(data, bytes.size(), digest.data()) == nullptr) {
    throw std::runtime_error("OpenSSL cannot compute SHA-256");
  }
  return digest;
}

Result<Tokens> Tokens::Parse(std::string_view text) {
  Tokens tokens;
  std::map<Digest, int> lines;
  for (int number = 1; !text.empty(); ++number) {
    const size_t end = std::min(text.find('\n'), text.size() - 1) + 1;
    const std::string_view line = Trimmed(text.substr(0, end));
    text.remove_prefix(end);
    if (line.empty() || line.starts_with('#')) continue;
    auto grant = ParseLine(line);
    if (!grant) return Forward(grant, fmt::format("line {}", number));
    if (const auto [first, added] = lines.emplace(grant->digest, number); !added) {
      return InvalidArgument("line {}: has the same token as line {}", number, first->second);
    }
    tokens.grants_.push_back(std::move(*grant));
  }
  if (tokens.grants_.empty()) return InvalidArgument("the file holds no token");
  return tokens;
}

Result<const Grant*> Tokens::Find(std::optional<std::string_view> authorization) const {
  std::string_view token = authorization.value_or("");
  if (strcasecmp(std::string(TakeWord(token)).c_str(), "bearer") != 0) {
    return Fail(ErrorCode::kUnauthenticated,
                "this server needs a token: send \"Authorization: Bearer TOKEN\", or give "
                "curvecast --token-file or $CURVECAST_TOKEN");
  }
  // Digests have one length, and all of them are compared.
  const Digest digest = Sha256(token);
  const Grant* found = nullptr;
  for (const Grant& grant : grants_) {
    if (CRYPTO_memcmp(grant.digest.data(), digest.data(), digest.size()) == 0) found = &grant;
  }
  if (found != nullptr) return found;
  return Fail(ErrorCode::kUnauthenticated, "this server does not know the token");
}

}  // namespace curvecast
