// RFC 6455, section 4.2.

#include "curvecast/server/http/websocket_handshake.h"

#include <openssl/evp.h>
#include <openssl/sha.h>

#include <array>
#include <stdexcept>

#include "curvecast/core/world/sync/token.h"

namespace curvecast::http {
namespace {

// Whether a header that is a list has `word`, which is in lower case.
bool HeaderLists(const Request& request, std::string_view name, std::string_view word) {
  for (std::string_view rest = request.Header(name).value_or(""); !rest.empty();) {
    const std::string_view item = rest.substr(0, rest.find(','));
    if (Lowered(Trimmed(item)) == word) return true;
    rest.remove_prefix(std::min(item.size() + 1, rest.size()));
  }
  return false;
}

bool IsSixteenBytesInBase64(std::string_view key) {
  constexpr std::string_view kDigits =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  return key.size() == 24 && key.find_first_not_of(kDigits) == 22 && key.ends_with("==");
}

std::string AnswerToKey(std::string_view key) {
  const std::string text = std::string(key) + "258EAFA5-E914-47DA-95CA-C5AB0DC85B11";
  std::array<unsigned char, SHA_DIGEST_LENGTH> digest{};
  if (EVP_Digest(text.data(), text.size(), digest.data(), nullptr, EVP_sha1(), nullptr) != 1) {
    throw std::runtime_error("OpenSSL cannot compute SHA-1");
  }
  std::array<unsigned char, 2 * SHA_DIGEST_LENGTH> encoded{};
  const int size = EVP_EncodeBlock(encoded.data(), digest.data(), digest.size());
  return {encoded.begin(), encoded.begin() + size};
}

std::optional<Refusal> RefusalOfUpgrade(const Request& request, bool has_body) {
  if (request.is_http_1_0 || !HeaderLists(request, "upgrade", "websocket") ||
      !HeaderLists(request, "connection", "upgrade")) {
    return Refusal(426, InvalidArgument(R"({} is a WebSocket: it needs HTTP/1.1 with "Upgrade: )"
                                        R"(websocket" and "Connection: Upgrade")",
                                        request.path));
  }
  if (const auto version = request.Header("sec-websocket-version").value_or(""); version != "13") {
    return Refusal(426, InvalidArgument(R"(Sec-WebSocket-Version: must be 13, got "{}")", version));
  }
  if (const auto key = request.Header("sec-websocket-key").value_or("");
      !IsSixteenBytesInBase64(key)) {
    return Refusal(
        InvalidArgument(R"(Sec-WebSocket-Key: must be 16 bytes in base64, got "{}")", key));
  }
  if (has_body) return Refusal(InvalidArgument("a request for a WebSocket must have no body"));
  return std::nullopt;
}

}  // namespace

bool AcceptWebSocket(const Request& request, bool has_body, Reply& reply) {
  reply.AddHeader("Upgrade", "websocket");
  reply.AddHeader("Connection", "Upgrade");
  if (const auto refusal = RefusalOfUpgrade(request, has_body)) {
    reply.AddHeader("Sec-WebSocket-Version", "13");
    reply.Refuse(*refusal);
    return false;
  }
  reply.AddHeader("Sec-WebSocket-Accept",
                  AnswerToKey(request.Header("sec-websocket-key").value_or("")));
  // The head must not say that the connection closes, though no request can follow.
  reply.set_keep_alive(true);
  reply.SendWithoutBody(101);
  const bool sent = reply.keep_alive();
  reply.set_keep_alive(false);
  return sent;
}

}  // namespace curvecast::http
