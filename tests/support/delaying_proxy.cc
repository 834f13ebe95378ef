#include "curvecast/tests/support/delaying_proxy.h"

#include <arpa/inet.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <chrono>
#include <deque>
#include <stdexcept>
#include <vector>

namespace curvecast {
namespace {

using Clock = std::chrono::steady_clock;

sockaddr_in Loopback(int port) {
  return {.sin_family = AF_INET, .sin_port = htons(port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
}

class Relay {
 public:
  Relay(int listener, int target_port, int delay_ms)
      : target_port_(target_port), delay_(delay_ms), sockets_{{listener, POLLIN, 0}}, peers_{-1} {}

  void Run(const std::stop_token& stop) {
    while (!stop.stop_requested()) {
      poll(sockets_.data(), sockets_.size(), 1);
      for (size_t i = 1; i < sockets_.size(); ++i) {
        if (sockets_[i].revents != 0) Receive(i);
      }
      if (sockets_[0].revents != 0) Accept();
      for (; !held_.empty() && held_.front().due <= Clock::now(); held_.pop_front()) {
        const Chunk& chunk = held_.front();
        send(chunk.to, chunk.bytes.data(), chunk.bytes.size(), MSG_NOSIGNAL);
        if (chunk.bytes.empty()) shutdown(chunk.to, SHUT_RDWR);
      }
    }
    close(sockets_[0].fd);
    for (const int socket : peers_) close(socket);
  }

 private:
  struct Chunk {
    Clock::time_point due;
    int to;
    std::string bytes;  // Empty for the end of the stream.
  };

  void Accept() {
    const int near = accept4(sockets_[0].fd, nullptr, nullptr, SOCK_CLOEXEC);
    const int far = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    const sockaddr_in target = Loopback(target_port_);
    if (connect(far, reinterpret_cast<const sockaddr*>(&target), sizeof target) != 0)
      shutdown(near, SHUT_RDWR);
    for (const auto& [from, to] : {std::pair(near, far), std::pair(far, near)}) {
      const int on = 1;
      setsockopt(from, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
      sockets_.push_back({from, POLLIN, 0});
      peers_.push_back(to);
    }
  }

  void Receive(size_t i) {
    std::array<char, 65536> buffer;
    const ssize_t size = std::max<ssize_t>(0, read(sockets_[i].fd, buffer.data(), buffer.size()));
    held_.push_back({Clock::now() + delay_, peers_[i], std::string(buffer.data(), size)});
    if (size == 0) sockets_[i].fd = -1;
  }

  int target_port_;
  std::chrono::milliseconds delay_;
  std::vector<pollfd> sockets_;
  std::vector<int> peers_;
  std::deque<Chunk> held_;
};

}  // namespace

DelayingProxy::DelayingProxy(const std::string& target, int delay_ms) {
  const int listener = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
  sockaddr_in address = Loopback(0);
  socklen_t size = sizeof address;
  auto* generic = reinterpret_cast<sockaddr*>(&address);
  if (bind(listener, generic, size) != 0 || listen(listener, 16) != 0 ||
      getsockname(listener, generic, &size) != 0) {
    throw std::runtime_error("the proxy cannot listen");
  }
  address_ = "127.0.0.1:" + std::to_string(ntohs(address.sin_port));
  const int target_port = std::stoi(target.substr(target.rfind(':') + 1));
  relay_ = std::jthread(
      [=](const std::stop_token& stop) { Relay(listener, target_port, delay_ms).Run(stop); });
}

}  // namespace curvecast
