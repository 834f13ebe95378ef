#include "curvecast/server/http/request_reader.h"

#include <array>
#include <boost/beast/http/buffer_body.hpp>
#include <boost/beast/http/parser.hpp>

#include "curvecast/server/http/limits.h"

namespace curvecast::http {
namespace {

namespace beast = boost::beast::http;
using Clock = std::chrono::steady_clock;
using Refused = tl::unexpected<Refusal>;

Refused HeadTooLarge() {
  return Refused(
      Refusal(431, Fail(ErrorCode::kResourceExhausted,
                        "a request's line and headers must be at most {} bytes", kMaxHeadBytes)));
}

Refused BodyTooLarge() {
  return Refused(Refusal(413, Fail(ErrorCode::kResourceExhausted,
                                   "a request's body must be at most {} bytes", kMaxBodyBytes)));
}

Refused Malformed(std::string_view why) {
  return Refused(Refusal(InvalidArgument("not a valid HTTP/1.1 request: {}", why)));
}

Request Describe(const beast::request<beast::buffer_body>& head) {
  Request request{.method = std::string(head.method_string()),
                  .path = std::string(head.target()),
                  .is_http_1_0 = head.version() == 10};
  request.keep_alive = head.keep_alive() && !request.is_http_1_0;
  if (const size_t mark = request.path.find('?'); mark != std::string::npos) {
    request.query = request.path.substr(mark + 1);
    request.path.resize(mark);
  }
  for (const auto& field : head) {
    const auto [header, is_new] =
        request.headers.try_emplace(Lowered(std::string(field.name_string())));
    header->second.append(is_new ? "" : ", ").append(field.value().data(), field.value().size());
  }
  return request;
}

}  // namespace

struct RequestReader::Parser : beast::request_parser<beast::buffer_body> {};

RequestReader::RequestReader(Socket& socket) : socket_(socket) {}
RequestReader::~RequestReader() = default;

bool RequestReader::finished() const { return parser_->is_done(); }

tl::expected<Request, Refusal> RequestReader::ReadHead() {
  parser_ = std::make_unique<Parser>();
  parser_->header_limit(kMaxHeadBytes);
  parser_->body_limit(kMaxBodyBytes);
  if (unparsed_.empty()) {
    const auto read = socket_.Read(unparsed_, {.since = Clock::now(), .idle = true});
    if (!read) return Refused(Refusal(Fail(ErrorCode::kCancelled, "no request came")));
  }
  const Connections::Wait wait{Clock::now()};
  // Beast's own limit starts afresh with each part of the head that it takes.
  for (size_t size = 0; !parser_->is_header_done();) {
    const auto taken = Advance(wait);
    if (!taken) return Refused(taken.error());
    size += *taken;
    if (size > kMaxHeadBytes) return HeadTooLarge();
  }
  if (parser_->content_length().value_or(0) > kMaxBodyBytes) return BodyTooLarge();
  Request request = Describe(parser_->get());
  request.is_tls = socket_.is_tls();
  // Beast would take the body of any other coding for the next request.
  if (Lowered(request.Header("transfer-encoding").value_or("chunked")) != "chunked") {
    return Malformed("Transfer-Encoding must be chunked or absent");
  }
  return request;
}

tl::expected<std::string, Refusal> RequestReader::ReadBody() {
  const bool asks_first =
      boost::beast::iequals(parser_->get()[beast::field::expect], "100-continue");
  if (asks_first && !finished() && parser_->get().version() != 10) {
    const auto sent = socket_.Write("HTTP/1.1 100 Continue\r\n\r\n");
    if (!sent) return Refused(Refusal(Forward(sent)));
  }
  const Instant since = Clock::now();
  std::string body;
  std::array<char, 32 << 10> block;
  auto& window = parser_->get().body();
  while (!finished()) {
    window.data = block.data();
    window.size = block.size();
    if (const auto taken = Advance({since, body.size()}); !taken) return Refused(taken.error());
    body.append(block.data(), block.size() - window.size);
    // Growing by steps would leave as much again with the allocator. Untouched pages cost nothing.
    if (body.size() >= kLargeBytes) body.reserve(parser_->content_length().value_or(kMaxBodyBytes));
  }
  return body;
}

tl::expected<size_t, Refusal> RequestReader::Advance(const Connections::Wait& wait) {
  if (!unparsed_.empty()) {
    boost::beast::error_code error;
    const size_t taken = parser_->put(boost::asio::buffer(unparsed_), error);
    unparsed_.erase(0, taken);
    if (error == beast::error::header_limit) return HeadTooLarge();
    if (error == beast::error::body_limit) return BodyTooLarge();
    if (!error || error == beast::error::need_buffer) return taken;
    if (error != beast::error::need_more) return Malformed(error.message());
    if (taken > 0) return taken;
    // Beast sets no limit on the line that starts a chunk, or on trailers.
    if (unparsed_.size() > kMaxHeadBytes) return HeadTooLarge();
  }
  const auto read = socket_.Read(unparsed_, wait);
  if (!read) return Refused(Refusal(408, Forward(read)));
  return 0;
}

}  // namespace curvecast::http
