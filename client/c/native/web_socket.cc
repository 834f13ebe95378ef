#include "curvecast/client/c/native/web_socket.h"

#include <boost/asio/connect.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/beast/core/buffers_to_string.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/websocket/stream.hpp>
#include <charconv>
#include <deque>
#include <utility>

namespace curvecast::c {
namespace {

namespace asio = boost::asio;
namespace beast = boost::beast;
using boost::system::error_code;
using Tcp = asio::ip::tcp;

class BeastSocket final : public WebSocket, public std::enable_shared_from_this<BeastSocket> {
 public:
  BeastSocket(asio::io_context& context, SyncUrl url, Listener listener)
      : url_(std::move(url)), listener_(std::move(listener)), resolver_(context), stream_(context) {
    // One asset's markers and labels are never split over messages.
    stream_.read_message_max(size_t{1} << 30);
    stream_.binary(true);
    stream_.auto_fragment(false);
  }

  void Resolve() {
    std::string host = url_.authority;
    std::string port = "80";
    if (const size_t colon = host.rfind(':'); colon != std::string::npos && !host.ends_with(']')) {
      port = host.substr(colon + 1);
      host.resize(colon);
    }
    if (host.starts_with('[') && host.ends_with(']')) host = host.substr(1, host.size() - 2);
    // The resolver has one thread, which a look-up for another node may be holding up.
    error_code is_name;
    const auto address = asio::ip::make_address(host, is_name);
    uint16_t number = 0;
    if (!is_name &&
        std::from_chars(port.data(), port.data() + port.size(), number).ptr ==
            port.data() + port.size() &&
        number != 0)
      return Connect(
          Tcp::resolver::results_type::create(Tcp::endpoint(address, number), host, port));
    resolver_.async_resolve(
        host, port, Tcp::resolver::numeric_service,
        [self = shared_from_this()](error_code error, const Tcp::resolver::results_type& found) {
          if (self->GoesOn(error)) self->Connect(found);
        });
  }

  void Read() override {
    stream_.async_read(incoming_, [self = shared_from_this()](error_code error, size_t) {
      if (!self->GoesOn(error)) return;
      std::string message = beast::buffers_to_string(self->incoming_.data());
      self->incoming_.clear();
      self->listener_.received(std::move(message));
    });
  }

  void Send(std::string message) override {
    outgoing_.push_back(std::move(message));
    if (outgoing_.size() == 1) Write();
  }

  void Close() override {
    closed_ = true;
    resolver_.cancel();
    error_code ignored;
    stream_.next_layer().close(ignored);
  }

 private:
  void Connect(const Tcp::resolver::results_type& addresses) {
    asio::async_connect(stream_.next_layer(), addresses,
                        [self = shared_from_this()](error_code error, const Tcp::endpoint&) {
                          if (self->GoesOn(error)) self->Upgrade();
                        });
  }

  void Upgrade() {
    error_code ignored;
    stream_.next_layer().set_option(Tcp::no_delay(true), ignored);
    stream_.async_handshake(reply_, url_.authority, url_.path,
                            [self = shared_from_this()](error_code error) {
                              if (error) return self->Fail(self->WhyNoUpgrade(error));
                              if (self->GoesOn(error)) self->listener_.opened();
                            });
  }

  [[nodiscard]] std::string WhyNoUpgrade(error_code error) const {
    if (error != beast::websocket::error::upgrade_declined)
      return error.message() + "; is that the server's HTTP port, and not its gRPC port?";
    constexpr size_t kMostShown = 400;
    return fmt::format("HTTP status {} {}", reply_.result_int(),
                       reply_.body().substr(0, std::min(reply_.body().find('\n'), kMostShown)));
  }

  // A write that fails is left for the read to report, since the server's reason may still come.
  void Write() {
    stream_.async_write(asio::buffer(outgoing_.front()),
                        [self = shared_from_this()](error_code error, size_t) {
                          if (error || self->closed_) return;
                          self->outgoing_.pop_front();
                          if (!self->outgoing_.empty()) self->Write();
                        });
  }

  bool GoesOn(error_code error) {
    if (error) Fail(error.message());
    return !closed_;
  }

  void Fail(const std::string& reason) {
    if (closed_) return;
    Close();
    listener_.closed(reason);
  }

  const SyncUrl url_;
  const Listener listener_;
  Tcp::resolver resolver_;
  beast::websocket::stream<Tcp::socket, /*deflateSupported=*/false> stream_;
  beast::websocket::response_type reply_;
  beast::flat_buffer incoming_;
  std::deque<std::string> outgoing_;
  bool closed_ = false;
};

}  // namespace

std::shared_ptr<WebSocket> WebSocket::Open(asio::io_context& context, const SyncUrl& url,
                                           Listener listener) {
  auto socket = std::make_shared<BeastSocket>(context, url, std::move(listener));
  socket->Resolve();
  return socket;
}

}  // namespace curvecast::c
