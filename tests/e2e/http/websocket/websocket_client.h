#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace curvecast {

struct WebSocketOptions {
  // To add to the handshake.
  std::map<std::string, std::string> headers;
  // If not empty, it speaks TLS and trusts the authority in this file.
  std::string authority_file;
};

// A WebSocket to /v1/sync on a port on loopback. It is Boost.Beast's, which shares no code with the
// server's. A call throws if the server breaks the protocol, goes without a closing frame, or is
// silent for 45 seconds.
class WebSocketClient {
 public:
  explicit WebSocketClient(int port, const WebSocketOptions& options = {});
  ~WebSocketClient();

  void Send(std::string_view message);
  // One frame of a message.
  void SendPart(std::string_view part, bool last);
  // Any bytes, with no frame around them.
  void SendRaw(std::string_view bytes);
  void Ping(const std::string& payload);

  // The next message, or nothing once the server has closed cleanly.
  std::optional<std::string> Read();
  // Those that Read has passed.
  [[nodiscard]] const std::vector<std::string>& pongs() const;
  // Waits until bytes come that have not been taken from the socket, and returns up to `most`.
  std::string Peek(size_t most);

  // Returns once the server has answered, and has ended the connection.
  void Close(int code);
  // That of the server's closing frame.
  [[nodiscard]] int close_code() const;

 private:
  // Beast is slow to compile, and so is kept out of headers.
  struct Stream;

  std::unique_ptr<Stream> stream_;
};

}  // namespace curvecast
