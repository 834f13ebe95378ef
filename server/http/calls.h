#pragma once

// The two ways in which a call of the Api travels over HTTP.

#include <string>

#include "curvecast/server/api/call.h"
#include "curvecast/server/api/routes.h"
#include "curvecast/server/http/json.h"
#include "curvecast/server/http/reply.h"

namespace curvecast::http {

// What answering one request takes.
struct Exchange {
  Api& api;
  JsonCodec& json;
  Socket& socket;
  const Request& request;
  Reply& reply;
};

// An exchange as the Api sees it.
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

// Fails with kResourceExhausted for a message that is too large to print.
[[nodiscard]] Result<std::string> ReplyAsJson(const Exchange& exchange, const Message& reply);

// If the request lacks a token that it needs, answers with 401 and returns true. The refusal
// counts in the metrics as a call of `route`, if given.
[[nodiscard]] bool RefuseStranger(const Exchange& exchange, const Route* route = nullptr);

// Answers POST /v1/METHOD: with one JSON message, or for a stream with one a line.
void AnswerPost(const Exchange& exchange, const Route& route, std::string body);

// Answers GET /v1/Watch with server-sent events.
void AnswerWithEvents(const Exchange& exchange);

// Runs a call of `route`. A stream fails with kUnavailable if too many are open.
[[nodiscard]] Result<> RunRoute(const Exchange& exchange, const Route& route,
                                const Message& request, const MessageSink& sink);

}  // namespace curvecast::http
