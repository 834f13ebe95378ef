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

// Each name in a request is compared with each of them.
constexpr size_t kMostLinesPerToken = 100;

struct TokenLine {
  int number = 0;
  Digest digest{};
  bool writes = false;
  std::string_view folder;
};

// The columns may be mixed up, so any of them could be the secret.
Result<TokenLine> ParseLine(int number, std::string_view line) {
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
  return TokenLine{number, Sha256(token), access == "read-write", FolderOf(line)};
}

// From all the lines of one token.
Result<Grant> GrantOf(const std::vector<TokenLine>& lines, double max_lead_ms) {
  if (lines.size() > kMostLinesPerToken) {
    return InvalidArgument("line {}: a token may have at most {} lines",
                           lines[kMostLinesPerToken].number, kMostLinesPerToken);
  }
  Grant grant{.digest = lines.front().digest, .max_lead_ms = max_lead_ms};
  for (const TokenLine& line : lines) {
    grant.reads.Add(line.folder);
    if (!line.writes) continue;
    grant.writes.Add(line.folder);
    // Whoever wrote such a line believes that it protects something.
    for (const TokenLine& other : lines) {
      if (other.writes || !IsUnder(other.folder, line.folder)) continue;
      return InvalidArgument(
          "line {}: cannot make read-only what line {} lets the same token write", other.number,
          line.number);
    }
  }
  return grant;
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

Result<Tokens> Tokens::Parse(std::string_view text, double max_lead_ms) {
  constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
  if (text.starts_with(kByteOrderMark)) text.remove_prefix(kByteOrderMark.size());
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF")) {
    return InvalidArgument("the file must be UTF-8, not UTF-16");
  }
  if (text.starts_with('#') && text.find('\r') < text.size() - 1 &&
      text.find('\n') == std::string_view::npos) {
    return InvalidArgument("lines must end in LF or CRLF, not in CR alone");
  }
  std::map<Digest, std::vector<TokenLine>> by_token;
  for (int number = 1; !text.empty(); ++number) {
    const size_t end = std::min(text.find('\n'), text.size() - 1) + 1;
    const std::string_view line = Trimmed(text.substr(0, end));
    text.remove_prefix(end);
    if (line.empty() || line.starts_with('#')) continue;
    const auto parsed = ParseLine(number, line);
    if (!parsed) return Forward(parsed, fmt::format("line {}", number));
    by_token[parsed->digest].push_back(*parsed);
  }
  if (by_token.empty()) return InvalidArgument("the file holds no token");
  Tokens tokens;
  for (const auto& [digest, lines] : by_token) {
    auto grant = GrantOf(lines, max_lead_ms);
    if (!grant) return Forward(grant);
    tokens.grants_.push_back(std::make_shared<Grant>(std::move(*grant)));
  }
  return tokens;
}

Result<std::shared_ptr<const Grant>> Tokens::Find(
    std::optional<std::string_view> authorization) const {
  std::string_view token = authorization.value_or("");
  if (strcasecmp(std::string(TakeWord(token)).c_str(), "bearer") != 0) {
    return Fail(ErrorCode::kUnauthenticated,
                "this server needs a token: send \"Authorization: Bearer TOKEN\", or give "
                "curvecast --token-file or $CURVECAST_TOKEN");
  }
  // Digests have one length, and all of them are compared.
  const Digest digest = Sha256(token);
  std::shared_ptr<const Grant> found;
  for (const auto& grant : grants_) {
    if (CRYPTO_memcmp(grant->digest.data(), digest.data(), digest.size()) == 0) found = grant;
  }
  if (found) return found;
  return Fail(ErrorCode::kUnauthenticated, "this server does not know the token");
}

const Grant* Tokens::WithDigest(const Digest& digest) const {
  const auto found = std::ranges::lower_bound(grants_, digest, {}, &Grant::digest);
  return found != grants_.end() && (*found)->digest == digest ? found->get() : nullptr;
}

}  // namespace curvecast
