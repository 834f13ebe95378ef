// A watch as server-sent events. An event's id is its cursor, as REVISION-COMMIT_ID.

#include <charconv>

#include "curvecast/core/world/sync/commit_mark.h"
#include "curvecast/server/http/calls.h"
#include "curvecast/server/http/limits.h"
#include "curvecast/v1/watch.pb.h"

namespace curvecast::http {
namespace {

template <typename Integer>
bool ReadInteger(std::string_view text, Integer& value, int base = 10) {
  const char* end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data(), end, value, base);
  return error == std::errc() && stop == end;
}

// The value of the query's only parameter, `request`.
Result<std::string> RequestText(std::string_view query) {
  constexpr std::string_view kName = "request=";
  if (query.empty()) return "";
  if (!query.starts_with(kName) || query.find('&') != std::string_view::npos) {
    return InvalidArgument("the query must be empty, or request=URL_ENCODED_JSON");
  }
  std::string text;
  for (size_t i = kName.size(); i < query.size(); ++i) {
    uint8_t byte = query[i] == '+' ? ' ' : query[i];
    if (byte == '%') {
      if (i + 2 >= query.size() || !ReadInteger(query.substr(i + 1, 2), byte, 16)) {
        return InvalidArgument("request: a % must be followed by two hexadecimal digits");
      }
      i += 2;
    }
    text += static_cast<char>(byte);
  }
  return text;
}

std::optional<v1::Cursor> CursorOf(std::string_view id) {
  const auto mark = CommitMark::Parse(id);
  if (!mark) return std::nullopt;
  v1::Cursor cursor;
  cursor.set_revision(mark->revision);
  cursor.set_commit_id(mark->commit_id);
  return cursor;
}

class EventStream {
 public:
  explicit EventStream(const Exchange& exchange) : exchange_(exchange) {}

  Result<> Run() {
    auto text = RequestText(exchange_.request.query);
    if (!text) return Forward(text);
    v1::WatchRequest request;
    if (auto ok = exchange_.json.Read(exchange_.socket, std::move(*text), request); !ok) return ok;
    const std::string_view last_id = exchange_.request.Header("last-event-id").value_or("");
    if (last_id.empty()) return Watch(request);

    if (const auto cursor = CursorOf(last_id)) {
      v1::WatchRequest resumed = request;
      *resumed.mutable_cursor() = *cursor;
      auto ended = Watch(resumed);
      if (ended || sent_any_ || !MeansBadCursor(ended.error().code)) return ended;
    }
    // A browser cannot be told to forget its id, so a bad one must not be an error.
    request.clear_cursor();
    return Watch(request);
  }

 private:
  static bool MeansBadCursor(ErrorCode code) {
    return code == ErrorCode::kOutOfRange || code == ErrorCode::kFailedPrecondition;
  }

  Result<> Watch(const v1::WatchRequest& request) {
    return RunRoute(exchange_, *FindRoute("Watch"), request, [&](const Message& piece) {
      return Send(static_cast<const v1::WatchResponse&>(piece));
    });
  }

  Result<> Send(const v1::WatchResponse& piece) {
    auto text = exchange_.json.Write(exchange_.socket, piece);
    if (!text) return Forward(text);
    // Only a commit's first piece names it, and only its last may move the cursor.
    if (piece.has_commit() && !piece.continues()) {
      id_ = fmt::format("id: {}-{}\n", piece.commit().revision(), piece.commit().commit_id());
    }
    const bool ends_commit = piece.has_commit() && !piece.more();
    text->insert(0, ends_commit ? id_ + "data: " : "data: ").append("\n\n");
    sent_any_ = true;
    return exchange_.reply.Write(std::move(*text));
  }

  const Exchange& exchange_;
  std::string id_;
  bool sent_any_ = false;
};

}  // namespace

// Even a bad request is answered with an event, since EventSource hides the body of an error.
void AnswerWithEvents(const Exchange& exchange) {
  Reply& reply = exchange.reply;
  reply.BeginStream("text/event-stream", kWatchBytes);
  const auto ended = exchange.request.method == "HEAD" ? Result<>() : EventStream(exchange).Run();
  if (ended || reply.Write("event: failure\ndata: " + ErrorJson(ended.error()) + "\n\n")) {
    reply.EndStream();
  }
}

}  // namespace curvecast::http
