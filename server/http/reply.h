#pragma once

#include <string>
#include <string_view>

#include "curvecast/server/http/request.h"
#include "curvecast/server/http/socket.h"
#include "curvecast/server/http/status.h"

namespace curvecast::http {

inline constexpr std::string_view kJsonType = "application/json";

// Writes the answer to one request: once by Send or Refuse, or by BeginStream, Write and EndStream.
// Every answer has the headers that keep a browser from misusing it. One to HEAD has no body.
class Reply {
 public:
  Reply(Socket& socket, const Request& request);

  // `value` must hold no line break.
  void AddHeader(std::string_view name, std::string_view value);
  // Whether the connection may be used again. A failed write clears it.
  [[nodiscard]] bool keep_alive() const { return keep_alive_; }
  void set_keep_alive(bool keep_alive) { keep_alive_ = keep_alive; }

  void Send(int status, std::string_view type, std::string body);
  void SendWithoutBody(int status);
  void Refuse(const Refusal& refusal);

  // The head goes out with the first write. `held_bytes` is the memory that the stream's source
  // holds while the client is behind.
  void BeginStream(std::string_view type, size_t held_bytes);
  [[nodiscard]] bool streaming() const { return streaming_; }
  // `text` must not be empty.
  [[nodiscard]] Result<> Write(std::string text);
  void EndStream();

 private:
  [[nodiscard]] std::string Head(int status) const;
  Result<> Put(std::string_view bytes);

  Socket& socket_;
  const bool head_only_;
  // An HTTP/1.0 stream has no chunks, and ends with its connection.
  const bool chunked_;
  bool keep_alive_;
  bool streaming_ = false;
  Result<> written_;
  size_t held_bytes_ = 0;
  std::string headers_;
  std::string unsent_head_;
};

}  // namespace curvecast::http
