#include "curvecast/server/http/socket.h"

#include <netdb.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <sys/socket.h>

#include <array>

#include "curvecast/server/http/limits.h"

namespace curvecast::http {
namespace {

using Clock = std::chrono::steady_clock;
using Block = std::array<char, 32 << 10>;

Failure Gone() { return Fail(ErrorCode::kCancelled, "the connection has closed"); }

}  // namespace

Socket::Socket(Connections::Seat& seat, const CurrentCertificate* certificate)
    : seat_(seat), transport_(seat.descriptor(), certificate) {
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
  for (short events = POLLIN; events != 0;) {
    if (auto ready = Await(events, wait, wait.since + kPatience); !ready) return ready;
    const Transport::Progress got = transport_.Receive(block);
    buffer.append(block.data(), got.bytes);
    if (got.bytes > 0) return {};
    events = got.awaits;
  }
  if (transport_.refused()) Linger();
  return Gone();
}

Result<> Socket::ReadArrived(std::string& buffer) {
  Block block;
  const Transport::Progress got = transport_.Receive(block);
  if (got.bytes == 0 && got.awaits == 0) return Gone();
  buffer.append(block.data(), got.bytes);
  return {};
}

Result<> Socket::Write(std::string_view bytes, size_t held_bytes) {
  const Connections::Wait wait{Clock::now(), bytes.size() + held_bytes};
  while (!bytes.empty()) {
    const Transport::Progress sent = transport_.Send(bytes);
    bytes.remove_prefix(sent.bytes);
    if (sent.bytes > 0) continue;
    if (sent.awaits == 0) return Gone();
    if (auto ready = Await(sent.awaits, wait, wait.since + kPatience); !ready) return ready;
  }
  return {};
}

void Socket::Linger() {
  transport_.EndOutput();
  const Connections::Wait wait{.since = Clock::now(), .idle = true};
  Block block;
  while (Await(POLLIN, wait, wait.since + std::chrono::seconds(2))) {
    if (recv(seat_.descriptor(), block.data(), block.size(), MSG_DONTWAIT) <= 0) return;
  }
}

Result<> Socket::Await(short events, const Connections::Wait& wait, Instant deadline) {
  const auto left = std::chrono::ceil<std::chrono::milliseconds>(deadline - Clock::now());
  if (left.count() <= 0) return Fail(ErrorCode::kDeadlineExceeded, "the client took too long");
  std::array<pollfd, 2> watched = {
      {{seat_.descriptor(), events}, {seat_.stop_descriptor(), POLLIN}}};
  if (!wait.spared) seat_.BeginWait(wait);
  // However this ends, the caller tries again, and so comes back to the check above.
  poll(watched.data(), wait.ends_at_stop ? 2 : 1, static_cast<int>(left.count()));
  if (!wait.spared) seat_.EndWait();
  if (wait.ends_at_stop && seat_.stopping()) return ServerStopping();
  return {};
}

}  // namespace curvecast::http
