#include "curvecast/server/http/calls.h"

#include <google/protobuf/message.h>

#include <memory>

#include "curvecast/server/api/api.h"
#include "curvecast/server/http/limits.h"

namespace curvecast::http {
namespace {

// About what a large bake has made ahead of its reader.
constexpr size_t kStreamBytes = 8 << 20;
constexpr std::string_view kLinesType = "application/x-ndjson";

Result<> Metered(const Exchange& exchange, const Route& route, size_t request_bytes,
                 const std::function<Result<>()>& serve) {
  return exchange.api.metrics().Count(*route.method->request, [&] {
    return exchange.api.Metered(route, HttpCall(exchange), request_bytes, serve);
  });
}

Result<> AdmitAndRun(const Exchange& exchange, const Route& route, const Message& request,
                     const MessageSink& sink) {
  HttpCall call(exchange);
  if (auto admitted = exchange.api.Admit(route, call, request); !admitted) return admitted;
  Connections::Seat& seat = exchange.socket.seat();
  if (route.method->streams) {
    if (auto seated = seat.BeginStream(); !seated) return seated;
  }
  auto done = exchange.api.Run(route, call, request, sink);
  if (route.method->streams) seat.EndStream();
  return done;
}

Result<> AnswerOnce(const Exchange& exchange, const Route& route, const Message& request,
                    std::string& text) {
  return AdmitAndRun(exchange, route, request, [&](const Message& response) -> Result<> {
    // A publish has been committed by now, so it must not seem to fail.
    const internal::MeterScope metered(route.writes ? nullptr : internal::Meter::Current());
    auto written = ReplyAsJson(exchange, response);
    if (!written) return Forward(written);
    text = std::move(*written);
    return {};
  });
}

Result<> AnswerInLines(const Exchange& exchange, const Route& route, const Message& request) {
  Reply& reply = exchange.reply;
  return AdmitAndRun(exchange, route, request, [&](const Message& response) -> Result<> {
    auto text = exchange.json.Write(exchange.socket, response);
    if (!text) return Forward(text);
    if (!reply.streaming()) reply.BeginStream(kLinesType, kStreamBytes + request.ByteSizeLong());
    return reply.Write(std::move(*text += '\n'));
  });
}

}  // namespace

Result<std::string> ReplyAsJson(const Exchange& exchange, const Message& reply) {
  const size_t bytes = reply.ByteSizeLong();
  if (bytes <= kMaxReplyBytes) return exchange.json.Write(exchange.socket, reply);
  return Fail(
      ErrorCode::kResourceExhausted,
      "a reply over HTTP must be at most {} bytes in binary, got {}; ask for less, or use gRPC",
      kMaxReplyBytes, bytes);
}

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
  return Metered(exchange, route, 0, [&] { return AdmitAndRun(exchange, route, request, sink); });
}

void AnswerPost(const Exchange& exchange, const Route& route, std::string body) {
  std::string text;
  const auto answered = Metered(exchange, route, body.size(), [&] {
    const std::unique_ptr<Message> request(route.method->request->New());
    return exchange.json.Read(exchange.socket, std::move(body), *request).and_then([&] {
      return route.method->streams ? AnswerInLines(exchange, route, *request)
                                   : AnswerOnce(exchange, route, *request, text);
    });
  });
  Reply& reply = exchange.reply;
  if (route.method->streams && (answered || reply.streaming())) {
    if (!reply.streaming()) reply.BeginStream(kLinesType, kStreamBytes);
    if (answered || reply.Write(ErrorJson(answered.error()) + '\n')) reply.EndStream();
    return;
  }
  // What waits for a slow client is bounded by Connections.
  if (answered) return reply.Send(200, kJsonType, std::move(text += '\n'));
  reply.Refuse(Refusal(Forward(answered)));
}

}  // namespace curvecast::http
