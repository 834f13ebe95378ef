#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "curvecast/core/result.h"
#include "curvecast/server/http/socket.h"

struct wslay_frame_context;
struct wslay_frame_iocb;

namespace curvecast::http {

// The server's end of a WebSocket of binary messages, for the connection's own thread.
//
// Reading answers pings. It fails with kCancelled if the client has closed or gone, with
// kInvalidArgument for text or a broken frame, and with kResourceExhausted for a message past
// kMaxSyncRequestBytes. After any failure only Send and Close are of use.
class WebSocket {
 public:
  struct Incoming {
    std::string bytes;
    // When its last byte was read from the socket.
    Instant arrived;
  };

  // `received` is what came after the handshake's request.
  WebSocket(Socket& socket, std::string received);
  WebSocket(const WebSocket&) = delete;

  // Waits for the next message. It also fails with kDeadlineExceeded after kPatience, and with
  // kUnavailable when the server stops. If `spared`, the connection is not dropped to make room
  // for others unless it holds part of a message.
  [[nodiscard]] Result<Incoming> Receive(bool spared);

  // Reads what has arrived, without waiting for more. True if that begins a message.
  [[nodiscard]] Result<bool> Poll();

  // `held_bytes` is as for Socket::Write.
  [[nodiscard]] Result<> Send(std::string message, size_t held_bytes = 0);

  // Sends the closing frame, and waits for the client's, which shows that it has read everything.
  void Close();

 private:
  // These three give true once `message_` is whole.
  [[nodiscard]] Result<bool> TakeInput();
  [[nodiscard]] Result<bool> TakePart(const wslay_frame_iocb& part);
  [[nodiscard]] Result<bool> TakeData(const wslay_frame_iocb& part, std::string_view data);

  [[nodiscard]] Result<> BeginFrame(const wslay_frame_iocb& frame);
  [[nodiscard]] Result<> AnswerControl(uint8_t opcode, std::string payload);
  [[nodiscard]] Failure Breach(std::string_view rule);
  [[nodiscard]] Result<> SendFrame(uint8_t opcode, std::string payload, size_t held_bytes = 0);

  Socket& socket_;
  std::unique_ptr<wslay_frame_context, void (*)(wslay_frame_context*)> frames_;
  // On their way to wslay, and from it.
  std::string input_;
  std::string output_;
  Instant arrived_ = std::chrono::steady_clock::now();

  // A control frame may come between the frames of a message.
  std::string message_;
  std::string control_;
  bool within_message_ = false;
  uint64_t left_in_frame_ = 0;

  uint16_t close_code_;
  bool closing_ = false;
  // Whether the client's closing frame has come, or can no longer be told from other bytes.
  bool input_ended_ = false;
  bool client_closed_ = false;
  // After half a frame, nothing more can be understood.
  Result<> written_;
};

}  // namespace curvecast::http
