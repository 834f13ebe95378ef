#include "curvecast/tests/e2e/http/websocket/websocket_client.h"

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <openssl/ssl.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <stdexcept>
#include <utility>

// Asio 1.74 needs <utility> first.
#include <boost/asio/io_context.hpp>
#include <boost/asio/write.hpp>
#include <boost/beast/core/buffers_to_string.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/websocket/stream.hpp>

namespace curvecast {
namespace {

namespace asio = boost::asio;
namespace websocket = boost::beast::websocket;
using boost::beast::error_code;

// What Beast reads and writes through. Unlike Asio's sockets, its blocking reads can time out.
class Wire {
 public:
  using executor_type = asio::io_context::executor_type;

  Wire() : descriptor_(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)) {}
  Wire(const Wire&) = delete;
  ~Wire() { close(descriptor_); }

  void Connect(int port, const std::string& authority_file) {
    const timeval patience{.tv_sec = 45};
    setsockopt(descriptor_, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
    const int on = 1;
    setsockopt(descriptor_, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
    const sockaddr_in address{AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}};
    if (connect(descriptor_, reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0) {
      throw std::runtime_error("cannot connect");
    }
    if (!authority_file.empty()) BeginTls(authority_file);
  }

  [[nodiscard]] int descriptor() const { return descriptor_; }

  static executor_type get_executor() {
    static asio::io_context never_run;
    return never_run.get_executor();
  }

  template <typename Buffers>
  size_t read_some(const Buffers& buffers, error_code& error) {
    const asio::mutable_buffer block = boost::beast::buffers_front(buffers);
    return Count(tls_ ? SSL_read(tls_.get(), block.data(), block.size())
                      : recv(descriptor_, block.data(), block.size(), 0),
                 error);
  }

  template <typename Buffers>
  size_t write_some(const Buffers& buffers, error_code& error) {
    const std::string bytes = boost::beast::buffers_to_string(buffers);
    return Count(tls_ ? SSL_write(tls_.get(), bytes.data(), bytes.size())
                      : send(descriptor_, bytes.data(), bytes.size(), MSG_NOSIGNAL),
                 error);
  }

  // Beast asks for these, but uses the two above.
  template <typename Buffers>
  size_t read_some(const Buffers& buffers);
  template <typename Buffers>
  size_t write_some(const Buffers& buffers);

  // After the closing frames, the server must end the connection, and without a reset.
  friend void teardown(boost::beast::role_type /*role*/, Wire& wire, error_code& error) {
    std::array<char, 256> block;
    while (wire.read_some(asio::buffer(block), error) > 0) {
    }
    if (error == asio::error::eof) error = {};
    shutdown(wire.descriptor_, SHUT_WR);
  }

 private:
  static size_t Count(ssize_t result, error_code& error) {
    error = {};
    if (result > 0) return result;
    error = result == 0 ? asio::error::eof : error_code(errno, boost::system::system_category());
    return 0;
  }

  void BeginTls(const std::string& authority_file) {
    std::signal(SIGPIPE, SIG_IGN);  // OpenSSL sends without MSG_NOSIGNAL.
    const std::unique_ptr<SSL_CTX, void (*)(SSL_CTX*)> context(SSL_CTX_new(TLS_client_method()),
                                                               SSL_CTX_free);
    SSL_CTX_load_verify_locations(context.get(), authority_file.c_str(), nullptr);
    SSL_CTX_set_verify(context.get(), SSL_VERIFY_PEER, nullptr);
    tls_.reset(SSL_new(context.get()));
    SSL_set_fd(tls_.get(), descriptor_);
    if (SSL_connect(tls_.get()) != 1) throw std::runtime_error("the TLS handshake failed");
  }

  const int descriptor_;
  std::unique_ptr<SSL, void (*)(SSL*)> tls_{nullptr, SSL_free};
};

}  // namespace

struct WebSocketClient::Stream {
  websocket::stream<Wire, /*deflateSupported=*/false> socket;
  std::vector<std::string> pongs;
};

WebSocketClient::WebSocketClient(int port, const WebSocketOptions& options)
    : stream_(std::make_unique<Stream>()) {
  auto& socket = stream_->socket;
  socket.next_layer().Connect(port, options.authority_file);
  socket.set_option(websocket::stream_base::decorator(
      [headers = options.headers](websocket::request_type& request) {
        for (const auto& [name, value] : headers) request.set(name, value);
      }));
  socket.control_callback([this](websocket::frame_type kind, boost::beast::string_view payload) {
    if (kind == websocket::frame_type::pong) stream_->pongs.emplace_back(payload);
  });
  socket.binary(true);
  socket.auto_fragment(false);
  socket.handshake("localhost:7", "/v1/sync");
}

WebSocketClient::~WebSocketClient() = default;

void WebSocketClient::Send(std::string_view message) { SendPart(message, true); }

void WebSocketClient::SendPart(std::string_view part, bool last) {
  stream_->socket.write_some(last, asio::const_buffer(part.data(), part.size()));
}

void WebSocketClient::SendRaw(std::string_view bytes) {
  asio::write(stream_->socket.next_layer(), asio::const_buffer(bytes.data(), bytes.size()));
}

void WebSocketClient::Ping(const std::string& payload) {
  stream_->socket.ping({payload.data(), payload.size()});
}

std::optional<std::string> WebSocketClient::Read() {
  boost::beast::flat_buffer message;
  error_code error;
  stream_->socket.read(message, error);
  if (error == websocket::error::closed) return std::nullopt;
  if (error) throw std::runtime_error("the WebSocket failed: " + error.message());
  if (!stream_->socket.got_binary()) throw std::runtime_error("the server sent text");
  return boost::beast::buffers_to_string(message.data());
}

const std::vector<std::string>& WebSocketClient::pongs() const { return stream_->pongs; }

std::string WebSocketClient::Peek(size_t most) {
  std::string bytes(most, '\0');
  const ssize_t size =
      recv(stream_->socket.next_layer().descriptor(), bytes.data(), bytes.size(), MSG_PEEK);
  if (size < 0) throw std::runtime_error("the server is silent");
  return bytes.substr(0, size);
}

void WebSocketClient::Close(int code) {
  stream_->socket.close(websocket::close_reason(static_cast<uint16_t>(code)));
}

int WebSocketClient::close_code() const { return stream_->socket.reason().code; }

}  // namespace curvecast
