#include "curvecast/server/http/calls.h"

#include <google/protobuf/message.h>

#include <memory>

#include "curvecast/server/api/api.h"
#include "curvecast/server/http/limits.h"

namespace curvecast::http {
namespace {

// About what a large bake has made ahead of its reader.
constexpr size_t kStreamBytes = 8 << 20;

class HttpCall final : public Call {
 public:
  explicit HttpCall(const Exchange& exchange) : exchange_(exchange) {}

  [[nodiscard]] std::string peer() const override { return exchange_.socket.peer(); }
  [[nodiscard]] bool cancelled() const override { return exchange_.socket.cancelled(); }
  [[nodiscard]] std::optional<std::string_view> Header(std::string_view name) const override {
    return exchange_.request.Header(name);
  }

 private:
  const Exchange& exchange_;
};

Result<> AnswerOnce(const Exchange& exchange, const Route& route, const Message& request) {
  std::string text;
  auto done = RunRoute(exchange, route, request, [&](const Message& response) -> Result<> {
    const size_t bytes = response.ByteSizeLong();
    // A publish has been committed by now, so it must not seem to fail.
    if (bytes > kMaxReplyBytes && route.method->name != "Publish") {
      return Fail(
          ErrorCode::kResourceExhausted,
          "a reply over HTTP must be at most {} bytes in binary, got {}; ask for less, or use gRPC",
          kMaxReplyBytes, bytes);
    }
    auto written = exchange.json.Write(exchange.socket, response);
    if (!written) return Forward(written);
    text = std::move(*written);
    return {};
  });
  if (done) exchange.reply.Send(200, kJsonType, std::move(text += '\n'));
  return done;
}

Result<> AnswerInLines(const Exchange& exchange, const Route& route, const Message& request) {
  Reply& reply = exchange.reply;
  const auto begin = [&] {
    if (!reply.streaming())
      reply.BeginStream("application/x-ndjson", kStreamBytes + request.ByteSizeLong());
  };
  auto done = RunRoute(exchange, route, request, [&](const Message& response) -> Result<> {
    auto text = exchange.json.Write(exchange.socket, response);
    if (!text) return Forward(text);
    begin();
    return reply.Write(std::move(*text += '\n'));
  });
  if (!done && !reply.streaming()) return done;
  begin();
  if (done || reply.Write(ErrorJson(done.error()) + '\n')) reply.EndStream();
  return {};
}

Result<> AdmitAndRun(const Exchange& exchange, const Route& route, const Message& request,
                     const MessageSink& sink) {
  HttpCall call(exchange);
  if (auto admitted = exchange.api.Admit(route, call, request); !admitted) return admitted;
  Connections::Seat& seat = exchange.socket.seat();
  if (route.method->streams && !seat.BeginStream()) {
    return Fail(ErrorCode::kUnavailable, "too many streams are open over HTTP; try again");
  }
  auto done = exchange.api.Run(route, call, request, sink);
  if (route.method->streams) seat.EndStream();
  return done;
}

}  // namespace

bool RefuseStranger(const Exchange& exchange, const Route* route) {
  auto known = exchange.api.Authenticate(HttpCall(exchange));
  if (known) return false;
  if (route != nullptr)
    std::ignore = exchange.api.metrics().Count(*route->method->request, [&] { return known; });
  exchange.reply.AddHeader("WWW-Authenticate", "Bearer");
  exchange.reply.Refuse(Refusal(Forward(known)));
  return true;
}

Result<> RunRoute(const Exchange& exchange, const Route& route, const Message& request,
                  const MessageSink& sink) {
  return exchange.api.metrics().Count(request,
                                      [&] { return AdmitAndRun(exchange, route, request, sink); });
}

void AnswerPost(const Exchange& exchange, const Route& route, std::string body) {
  const std::unique_ptr<Message> request(route.method->request->New());
  const auto answered =
      exchange.json.Read(exchange.socket, std::move(body), *request).and_then([&] {
        return (route.method->streams ? AnswerInLines : AnswerOnce)(exchange, route, *request);
      });
  if (!answered) exchange.reply.Refuse(Refusal(Forward(answered)));
}

}  // namespace curvecast::http
