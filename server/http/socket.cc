#include "curvecast/server/http/socket.h"

#include <netdb.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <sys/socket.h>

#include <array>
#include <cerrno>

#include "curvecast/server/http/limits.h"

namespace curvecast::http {
namespace {

using Clock = std::chrono::steady_clock;
using Block = std::array<char, 32 << 10>;

Failure Gone() { return Fail(ErrorCode::kCancelled, "the connection has closed"); }

bool WouldBlock(ssize_t result) { return result < 0 && (errno == EAGAIN || errno == EINTR); }

}  // namespace

Socket::Socket(Connections::Seat& seat) : seat_(seat) {
  const int on = 1;
  setsockopt(seat_.descriptor(), IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
}

std::string Socket::peer() const {
  sockaddr_storage storage{};
  auto* address = reinterpret_cast<sockaddr*>(&storage);
  socklen_t size = sizeof storage;
  std::array<char, NI_MAXHOST> host{};
  std::array<char, NI_MAXSERV> port{};
  if (getpeername(seat_.descriptor(), address, &size) != 0 ||
      getnameinfo(address, size, host.data(), host.size(), port.data(), port.size(),
                  NI_NUMERICHOST | NI_NUMERICSERV) != 0) {
    return "unknown";
  }
  if (storage.ss_family == AF_INET6) return fmt::format("ipv6:[{}]:{}", host.data(), port.data());
  return fmt::format("ipv4:{}:{}", host.data(), port.data());
}

bool Socket::cancelled() const {
  pollfd watched{seat_.descriptor(), POLLRDHUP};
  return poll(&watched, 1, 0) > 0;
}

Result<> Socket::Read(std::string& buffer, const Connections::Wait& wait) {
  Block block;
  while (true) {
    if (auto ready = Await(POLLIN, wait, wait.since + kPatience); !ready) return ready;
    const ssize_t count = recv(seat_.descriptor(), block.data(), block.size(), MSG_DONTWAIT);
    if (WouldBlock(count)) continue;
    if (count <= 0) return Gone();
    buffer.append(block.data(), count);
    return {};
  }
}

Result<> Socket::Write(std::string_view bytes, size_t held_bytes) {
  const Connections::Wait wait{Clock::now(), bytes.size() + held_bytes};
  while (!bytes.empty()) {
    const ssize_t count =
        send(seat_.descriptor(), bytes.data(), bytes.size(), MSG_DONTWAIT | MSG_NOSIGNAL);
    if (count >= 0) {
      bytes.remove_prefix(count);
      continue;
    }
    if (!WouldBlock(count)) return Gone();
    if (auto ready = Await(POLLOUT, wait, wait.since + kPatience); !ready) return ready;
  }
  return {};
}

void Socket::Linger() {
  shutdown(seat_.descriptor(), SHUT_WR);
  const Connections::Wait wait{.since = Clock::now(), .idle = true};
  Block block;
  while (Await(POLLIN, wait, wait.since + std::chrono::seconds(2))) {
    if (recv(seat_.descriptor(), block.data(), block.size(), MSG_DONTWAIT) <= 0) return;
  }
}

Result<> Socket::Await(short events, const Connections::Wait& wait, Instant deadline) {
  const auto left = std::chrono::ceil<std::chrono::milliseconds>(deadline - Clock::now());
  if (left.count() <= 0) return Fail(ErrorCode::kDeadlineExceeded, "the client took too long");
  pollfd watched{seat_.descriptor(), events};
  seat_.BeginWait(wait);
  // However this ends, the caller tries again, and so comes back to the check above.
  poll(&watched, 1, static_cast<int>(left.count()));
  seat_.EndWait();
  return {};
}

}  // namespace curvecast::http
