#include "curvecast/server/http/transport.h"

#include <fcntl.h>
#include <openssl/err.h>
#include <openssl/ssl.h>
#include <poll.h>
#include <spdlog/spdlog.h>
#include <sys/socket.h>

#include <algorithm>
#include <cerrno>
#include <climits>
#include <utility>

namespace curvecast::http {
namespace {

Transport::Progress AfterSystemCall(ssize_t result, short events) {
  if (result > 0) return {.bytes = static_cast<size_t>(result)};
  if (result < 0 && (errno == EAGAIN || errno == EINTR)) return {.awaits = events};
  return {};
}

}  // namespace

Transport::Transport(int descriptor, const CurrentCertificate* certificate)
    : descriptor_(descriptor), offered_(certificate), tls_(nullptr, SSL_free) {
  fcntl(descriptor_, F_SETFL, fcntl(descriptor_, F_GETFL) | O_NONBLOCK);
}

Transport::Progress Transport::Receive(std::span<char> block) {
  if (offered_ != nullptr) {
    const Progress first = AfterSystemCall(recv(descriptor_, block.data(), 1, MSG_PEEK), POLLIN);
    if (first.bytes == 0) return first;
    const auto certificate = std::exchange(offered_, nullptr)->Load();
    if (block[0] == SSL3_RT_HANDSHAKE) {
      tls_.reset(SSL_new(certificate->context()));
      ended_ = !tls_ || SSL_set_fd(tls_.get(), descriptor_) != 1;
      if (!ended_) SSL_set_accept_state(tls_.get());
    }
  }
  if (ended_) return {};
  if (!tls_) return AfterSystemCall(recv(descriptor_, block.data(), block.size(), 0), POLLIN);
  ERR_clear_error();
  return AfterTls(SSL_read(tls_.get(), block.data(), static_cast<int>(block.size())));
}

Transport::Progress Transport::Send(std::string_view bytes) {
  if (ended_) return {};
  if (!tls_) {
    return AfterSystemCall(send(descriptor_, bytes.data(), bytes.size(), MSG_NOSIGNAL), POLLOUT);
  }
  ERR_clear_error();
  const auto size = static_cast<int>(std::min<size_t>(bytes.size(), INT_MAX));
  return AfterTls(SSL_write(tls_.get(), bytes.data(), size));
}

void Transport::EndOutput() {
  if (tls_ && !ended_) SSL_shutdown(tls_.get());
  shutdown(descriptor_, SHUT_WR);
}

Transport::Progress Transport::AfterTls(int result) {
  if (result > 0) return {.bytes = static_cast<size_t>(result)};
  const int error = SSL_get_error(tls_.get(), result);
  if (error == SSL_ERROR_WANT_READ) return {.awaits = POLLIN};
  if (error == SSL_ERROR_WANT_WRITE) return {.awaits = POLLOUT};
  ended_ = true;
  refused_ = error == SSL_ERROR_SSL;
  if (const char* reason = ERR_reason_error_string(ERR_peek_last_error())) {
    spdlog::debug("TLS has ended an HTTP connection: {}", reason);
  }
  return {};
}

}  // namespace curvecast::http
