#include "curvecast/server/http/reply.h"

#include <utility>

namespace curvecast::http {
namespace {

constexpr std::string_view kStandingHeaders =
    "Cache-Control: no-cache\r\n"
    "Content-Security-Policy: default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; "
    "frame-ancestors 'none'; base-uri 'none'; form-action 'none'\r\n"
    "Cross-Origin-Resource-Policy: same-origin\r\n"
    "X-Content-Type-Options: nosniff\r\n"
    "Vary: Origin\r\n";

}  // namespace

Reply::Reply(Socket& socket, const Request& request)
    : socket_(socket),
      head_only_(request.method == "HEAD"),
      chunked_(!request.is_http_1_0),
      keep_alive_(request.keep_alive) {}

void Reply::AddHeader(std::string_view name, std::string_view value) {
  headers_.append(name).append(": ").append(value).append("\r\n");
}

void Reply::Send(int status, std::string_view type, std::string body) {
  AddHeader("Content-Type", type);
  AddHeader("Content-Length", std::to_string(body.size()));
  if (head_only_) body.clear();
  Put(body.insert(0, Head(status)));
}

void Reply::SendWithoutBody(int status) { Put(Head(status)); }

void Reply::Refuse(const Refusal& refusal) {
  Send(refusal.status, kJsonType, ErrorJson(refusal.error) + '\n');
}

void Reply::BeginStream(std::string_view type, size_t held_bytes) {
  AddHeader("Content-Type", type);
  if (chunked_) AddHeader("Transfer-Encoding", "chunked");
  unsent_head_ = Head(200);
  held_bytes_ = held_bytes;
  streaming_ = true;
}

Result<> Reply::Write(std::string text) {
  if (head_only_) return {};
  if (chunked_) text.insert(0, fmt::format("{:x}\r\n", text.size())).append("\r\n");
  return Put(text.insert(0, std::exchange(unsent_head_, {})));
}

void Reply::EndStream() { Put(unsent_head_ + (chunked_ && !head_only_ ? "0\r\n\r\n" : "")); }

std::string Reply::Head(int status) const {
  return fmt::format("HTTP/1.1 {} {}\r\n{}{}{}\r\n", status, ReasonFor(status), headers_,
                     kStandingHeaders, keep_alive_ ? "" : "Connection: close\r\n");
}

// After half a message, nothing more can be understood.
Result<> Reply::Put(std::string_view bytes) {
  if (written_) written_ = socket_.Write(bytes, held_bytes_);
  if (!written_) keep_alive_ = false;
  return written_;
}

}  // namespace curvecast::http
