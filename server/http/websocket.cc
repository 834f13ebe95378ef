// This uses wslay's frames and not its events, which close by themselves on bad input and would
// leave no chance to send the reason first.

#include "curvecast/server/http/websocket.h"

#include <wslay/wslay.h>

#include <new>
#include <utility>

#include "curvecast/server/http/limits.h"

namespace curvecast::http {
namespace {

Failure ClosedByClient() { return Fail(ErrorCode::kCancelled, "the client has closed the socket"); }

// The code with which to answer a closing frame: its own, if RFC 6455 lets that be sent.
uint16_t CloseCodeFor(std::string_view payload) {
  if (payload.empty()) return WSLAY_CODE_NORMAL_CLOSURE;
  if (payload.size() == 1) return WSLAY_CODE_PROTOCOL_ERROR;
  const int code = static_cast<uint8_t>(payload[0]) << 8 | static_cast<uint8_t>(payload[1]);
  const bool allowed = (code >= 1000 && code <= 1003) || (code >= 1007 && code <= 1014) ||
                       (code >= 3000 && code <= 4999);
  return allowed ? code : WSLAY_CODE_PROTOCOL_ERROR;
}

}  // namespace

WebSocket::WebSocket(Socket& socket, std::string received)
    : socket_(socket),
      frames_(nullptr, wslay_frame_context_free),
      input_(std::move(received)),
      close_code_(WSLAY_CODE_NORMAL_CLOSURE) {
  const wslay_frame_callbacks callbacks{
      // SendFrame has made the room, so nothing is thrown through wslay.
      .send_callback = [](const uint8_t* data, size_t size, int, void* self) -> ssize_t {
        static_cast<WebSocket*>(self)->output_.append(reinterpret_cast<const char*>(data), size);
        return static_cast<ssize_t>(size);
      },
      .recv_callback = [](uint8_t* block, size_t room, int, void* self) -> ssize_t {
        std::string& input = static_cast<WebSocket*>(self)->input_;
        const size_t size = input.copy(reinterpret_cast<char*>(block), room);
        input.erase(0, size);
        return static_cast<ssize_t>(size);
      }};
  wslay_frame_context* frames = nullptr;
  if (wslay_frame_context_init(&frames, &callbacks, this) != 0) throw std::bad_alloc();
  frames_.reset(frames);
}

Result<WebSocket::Incoming> WebSocket::Receive(bool spared) {
  const Instant since = std::chrono::steady_clock::now();
  while (true) {
    const auto whole = TakeInput();
    if (!whole) return Forward(whole);
    if (*whole) return Incoming{std::exchange(message_, {}), arrived_};
    const auto read = socket_.Read(input_, {.since = since,
                                            .bytes = message_.size(),
                                            .spared = spared && !within_message_,
                                            .ends_at_stop = true});
    if (!read && read.error().code == ErrorCode::kDeadlineExceeded) {
      return Fail(ErrorCode::kDeadlineExceeded, "no request came for {} seconds",
                  kPatience.count());
    }
    if (!read) return Forward(read);
    arrived_ = std::chrono::steady_clock::now();
  }
}

Result<bool> WebSocket::Poll() {
  // A client that has gone may have sent its closing frame first.
  const auto read = socket_.ReadArrived(input_);
  const auto whole = TakeInput();
  if (!whole) return Forward(whole);
  if (!read) return Forward(read);
  return *whole || within_message_;
}

Result<> WebSocket::Send(std::string message, size_t held_bytes) {
  if (client_closed_) return ClosedByClient();
  return SendFrame(WSLAY_BINARY_FRAME, std::move(message), held_bytes);
}

void WebSocket::Close() {
  closing_ = true;
  std::string().swap(message_);
  std::string code = {static_cast<char>(close_code_ >> 8), static_cast<char>(close_code_)};
  if (!SendFrame(WSLAY_CONNECTION_CLOSE, std::move(code))) return;
  const Connections::Wait wait{.since = std::chrono::steady_clock::now()};
  while (!input_ended_ && TakeInput() && socket_.Read(input_, wait)) {
  }
}

Result<bool> WebSocket::TakeInput() {
  while (true) {
    wslay_frame_iocb part{};
    const ssize_t size = wslay_frame_recv(frames_.get(), &part);
    if (size == WSLAY_ERR_WANT_READ) {
      if (!input_.empty()) continue;
      input_.shrink_to_fit();
      return false;
    }
    if (size < 0) return Breach("its length is not valid, or a control frame is in pieces");
    if (auto whole = TakePart(part); !whole || *whole) return whole;
  }
}

Result<bool> WebSocket::TakePart(const wslay_frame_iocb& part) {
  if (closing_) {
    if (part.opcode == WSLAY_CONNECTION_CLOSE) return ClosedByClient();
    return false;
  }
  if (left_in_frame_ == 0) {
    if (auto ok = BeginFrame(part); !ok) return Forward(ok);
    left_in_frame_ = part.payload_length;
  }
  left_in_frame_ -= part.data_length;
  const std::string_view data(reinterpret_cast<const char*>(part.data), part.data_length);
  if (!wslay_is_ctrl_frame(part.opcode)) return TakeData(part, data);
  control_ += data;
  if (left_in_frame_ > 0) return false;
  return AnswerControl(part.opcode, std::exchange(control_, {})).map([] { return false; });
}

Result<bool> WebSocket::TakeData(const wslay_frame_iocb& part, std::string_view data) {
  message_ += data;
  within_message_ = left_in_frame_ > 0 || part.fin == 0;
  return !within_message_;
}

Result<> WebSocket::BeginFrame(const wslay_frame_iocb& frame) {
  if (frame.mask == 0) return Breach("a client must mask it");
  if (frame.rsv != 0) return Breach("its reserved bits must be 0");
  switch (frame.opcode) {
    case WSLAY_PING:
    case WSLAY_PONG:
    case WSLAY_CONNECTION_CLOSE:
      return {};
    case WSLAY_TEXT_FRAME:
      close_code_ = WSLAY_CODE_UNSUPPORTED_DATA;
      return InvalidArgument("a message must be binary, got text");
    case WSLAY_BINARY_FRAME:
      if (within_message_) return Breach("it begins a message within another");
      break;
    case WSLAY_CONTINUATION_FRAME:
      if (!within_message_) return Breach("it continues no message");
      break;
    default:
      return Breach("its opcode is unknown");
  }
  if (frame.payload_length <= kMaxSyncRequestBytes - message_.size()) return {};
  close_code_ = WSLAY_CODE_MESSAGE_TOO_BIG;
  return Fail(ErrorCode::kResourceExhausted, "a message must be at most {} bytes",
              kMaxSyncRequestBytes);
}

Result<> WebSocket::AnswerControl(uint8_t opcode, std::string payload) {
  if (opcode == WSLAY_PONG) return {};
  if (opcode == WSLAY_PING) return SendFrame(WSLAY_PONG, std::move(payload), message_.size());
  close_code_ = CloseCodeFor(payload);
  client_closed_ = true;
  input_ended_ = true;
  return ClosedByClient();
}

Failure WebSocket::Breach(std::string_view rule) {
  close_code_ = WSLAY_CODE_PROTOCOL_ERROR;
  input_ended_ = true;
  return InvalidArgument("not a valid WebSocket frame: {}", rule);
}

Result<> WebSocket::SendFrame(uint8_t opcode, std::string payload, size_t held_bytes) {
  if (!written_) return written_;
  constexpr size_t kLongestHeader = 10;
  output_.reserve(kLongestHeader + payload.size());
  wslay_frame_iocb frame{.fin = 1,
                         .opcode = opcode,
                         .payload_length = payload.size(),
                         .data = reinterpret_cast<const uint8_t*>(payload.data()),
                         .data_length = payload.size()};
  if (wslay_frame_send(frames_.get(), &frame) < 0) {
    return written_ = Fail(ErrorCode::kInternal, "a WebSocket frame cannot be encoded");
  }
  // Only one copy waits for a slow client, and none stays afterwards.
  std::string().swap(payload);
  return written_ = socket_.Write(std::exchange(output_, {}), held_bytes);
}

}  // namespace curvecast::http
