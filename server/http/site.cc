#include "curvecast/server/http/site.h"

#include "curvecast/server/api/api.h"
#include "curvecast/server/http/import_call.h"
#include "curvecast/server/http/sync_socket.h"
#include "curvecast/server/http/web_files.h"
#include "curvecast/server/http/websocket_handshake.h"

namespace curvecast::http {
namespace {

constexpr std::string_view kApiPrefix = "/v1/";

bool OnlyReads(const Request& request) {
  return request.method == "GET" || request.method == "HEAD";
}

// A form can post text to any site, but JSON needs that site's leave.
bool IsJson(const Request& request) {
  std::string_view type = request.Header("content-type").value_or("");
  // Of several types, a browser goes by the last.
  if (type.find(',') != std::string_view::npos) return false;
  type = type.substr(0, type.find(';'));
  return Lowered(type.substr(0, type.find_last_not_of(" \t") + 1)) == kJsonType;
}

// Answers a request whose method is not one of `methods`.
void AnswerOtherMethod(const Request& request, Reply& reply, std::string_view methods) {
  reply.AddHeader("Allow", methods);
  if (request.method != "OPTIONS") {
    return reply.Refuse({405, Fail(ErrorCode::kUnimplemented, "{} takes {}, got {}", request.path,
                                   methods, request.method)});
  }
  // An origin that is not allowed has been refused by now.
  if (request.Header("origin")) {
    reply.AddHeader("Access-Control-Allow-Methods", methods);
    reply.AddHeader("Access-Control-Allow-Headers",
                    "Content-Type, Last-Event-ID, Curvecast-Seen, Authorization");
    reply.AddHeader("Access-Control-Allow-Private-Network", "true");
    reply.AddHeader("Access-Control-Max-Age", "600");
  }
  reply.SendWithoutBody(204);
}

void AnswerFile(const Request& request, Reply& reply, const std::string& web_root) {
  auto file = FindWebFile(web_root, request.path);
  if (!file)
    return reply.Refuse(Refusal(Fail(ErrorCode::kNotFound, "no file at {}", request.path)));
  if (!OnlyReads(request)) return AnswerOtherMethod(request, reply, "GET, HEAD");
  const std::string tag = fmt::format(R"("{:x}")", std::hash<std::string>()(file->content));
  reply.AddHeader("ETag", tag);
  if (request.Header("if-none-match").value_or("").find(tag) != std::string_view::npos) {
    return reply.SendWithoutBody(304);
  }
  reply.Send(200, file->type, std::move(file->content));
}

bool IsMonitoring(std::string_view path) {
  return path == "/healthz" || path == "/readyz" || path == "/metrics";
}

// These name no asset and no client, and leave the store's own error to the log.
void AnswerMonitoring(const Request& request, Reply& reply, const Api& api) {
  if (!OnlyReads(request)) return AnswerOtherMethod(request, reply, "GET, HEAD");
  if (request.path == "/metrics") {
    return reply.Send(200, "text/plain; version=0.0.4; charset=utf-8", api.MetricsText());
  }
  if (request.path == "/healthz" || api.IsReady()) return reply.Send(200, "text/plain", "ok\n");
  reply.Send(503, "text/plain", "the store is failing; the server's log says why\n");
}

// The token is checked later, since a browser can send it only in a message.
void AnswerSync(const Exchange& exchange, RequestReader& reader) {
  const Request& request = exchange.request;
  if (request.method != "GET") return AnswerOtherMethod(request, exchange.reply, "GET");
  if (AcceptWebSocket(request, !reader.finished(), exchange.reply)) {
    ServeSyncSocket(exchange, reader.TakeRest());
  }
}

void AnswerCall(const Exchange& exchange, RequestReader& reader) {
  const Request& request = exchange.request;
  Reply& reply = exchange.reply;
  const Route* route = FindRoute(std::string_view(request.path).substr(kApiPrefix.size()));
  const bool imports = request.path == "/v1/import";
  if (route == nullptr && !imports) {
    return reply.Refuse(Refusal(Fail(
        ErrorCode::kNotFound,
        "no method at {}; they are named as in service.proto, such as /v1/List", request.path)));
  }
  // A browser sends no token with a preflight.
  if (request.method != "OPTIONS" && RefuseStranger(exchange, route)) return;
  const bool has_events = !imports && route->method->name == "Watch";
  if (has_events && OnlyReads(request)) return AnswerWithEvents(exchange);
  if (request.method != "POST") {
    return AnswerOtherMethod(request, reply, has_events ? "GET, HEAD, POST" : "POST");
  }
  if (!IsJson(request)) {
    return reply.Refuse({415, InvalidArgument(R"(Content-Type: must be application/json, got "{}")",
                                              request.Header("content-type").value_or(""))});
  }
  auto body = reader.ReadBody();
  if (!body) return reply.Refuse(body.error());
  reply.set_keep_alive(request.keep_alive);
  if (imports) return AnswerImport(exchange, *body);
  AnswerPost(exchange, *route, std::move(*body));
}

}  // namespace

Site::Site(Api& api, Guard guard, std::string web_root)
    : api_(api), guard_(std::move(guard)), web_root_(std::move(web_root)), json_(api.limits()) {}

void Site::Serve(Socket& socket) {
  RequestReader reader(socket);
  while (true) {
    const auto request = reader.ReadHead();
    if (!request) {
      if (request.error().error.code == ErrorCode::kCancelled) return;
      Reply(socket, Request()).Refuse(request.error());
      break;
    }
    Reply reply(socket, *request);
    // A body that is left unread would be taken for the next request.
    reply.set_keep_alive(request->keep_alive && reader.finished());
    Answer({api_, json_, socket, *request, reply}, reader);
    if (!reply.keep_alive()) break;
  }
  socket.Linger();
}

void Site::Answer(const Exchange& exchange, RequestReader& reader) const {
  const Request& request = exchange.request;
  if (auto ok = guard_.Check(request); !ok) return exchange.reply.Refuse(Refusal(Forward(ok)));
  if (const auto origin = request.Header("origin"); origin && guard_.Allows(*origin)) {
    exchange.reply.AddHeader("Access-Control-Allow-Origin", *origin);
  }
  if (request.path == "/v1/sync") return AnswerSync(exchange, reader);
  if (request.path.starts_with(kApiPrefix)) return AnswerCall(exchange, reader);
  if (request.path == "/metrics" && RefuseStranger(exchange)) return;
  if (IsMonitoring(request.path)) return AnswerMonitoring(request, exchange.reply, api_);
  AnswerFile(request, exchange.reply, web_root_);
}

}  // namespace curvecast::http
