#include "curvecast/server/http/http_server.h"

#include <netdb.h>
#include <netinet/in.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <filesystem>

#include "curvecast/server/api/address.h"
#include "curvecast/server/api/api.h"
#include "curvecast/server/http/limits.h"
#include "curvecast/server/http/site.h"

namespace curvecast::http {
namespace {

constexpr std::chrono::seconds kGracePeriod(1);

// Half of the descriptors are left to gRPC and the store.
size_t Capacity() {
  rlimit limit{};
  if (getrlimit(RLIMIT_NOFILE, &limit) != 0) return kMaxConnections;
  return std::min<size_t>(kMaxConnections, limit.rlim_cur / 2);
}

// A listening socket, on the first address of the host that this machine has. An error is only the
// reason.
Result<int> Listen(const Address& address) {
  const std::string host = address.BareHost();
  const addrinfo hints{.ai_flags = AI_NUMERICSERV, .ai_socktype = SOCK_STREAM};
  addrinfo* found = nullptr;
  const int failed =
      getaddrinfo(host.c_str(), std::to_string(address.port).c_str(), &hints, &found);
  if (failed != 0) return InvalidArgument("{}", gai_strerror(failed));
  const std::unique_ptr<addrinfo, void (*)(addrinfo*)> owner(found, freeaddrinfo);

  int error = 0;
  for (const addrinfo* one = found; one != nullptr && error != EADDRINUSE; one = one->ai_next) {
    const int listener = socket(one->ai_family, SOCK_STREAM | SOCK_CLOEXEC, 0);
    // So that a restart need not wait for the last run's connections to be forgotten.
    const int on = 1;
    if (listener >= 0 && setsockopt(listener, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on) == 0 &&
        bind(listener, one->ai_addr, one->ai_addrlen) == 0 && listen(listener, SOMAXCONN) == 0) {
      return listener;
    }
    error = errno;
    if (listener >= 0) close(listener);
  }
  return Fail(ErrorCode::kUnavailable, "{}",
              error == EADDRINUSE ? "the port is in use" : std::strerror(error));
}

uint16_t PortOf(int listener) {
  // The port lies at the same place in an IPv4 address.
  sockaddr_in6 address{};
  socklen_t size = sizeof address;
  getsockname(listener, reinterpret_cast<sockaddr*>(&address), &size);
  return ntohs(address.sin6_port);
}

class RunningServer final : public Server {
 public:
  RunningServer(Api& api, Guard guard, ServerOptions options, const std::string& host, int listener)
      : api_(api),
        listener_(listener),
        address_(fmt::format("{}:{}", host, PortOf(listener))),
        tls_(std::move(options.tls)),
        site_(api, std::move(guard), std::move(options.web_root)),
        acceptor_([this] { Accept(); }) {}

  ~RunningServer() override {
    BeginStop();
    acceptor_.join();
    close(listener_);
  }

  [[nodiscard]] const std::string& address() const override { return address_; }

  void BeginStop() override {
    stopping_ = true;
    shutdown(listener_, SHUT_RDWR);  // This ends the wait in accept4.
    connections_.BeginStop(std::chrono::steady_clock::now() + kGracePeriod);
    api_.EndWatches();
  }

 private:
  void Accept() {
    while (!stopping_) {
      const int descriptor = accept4(listener_, nullptr, nullptr, SOCK_CLOEXEC);
      if (descriptor < 0) {
        // A lack of descriptors or memory would make this spin.
        std::this_thread::sleep_for(std::chrono::milliseconds(10));
        continue;
      }
      connections_.Admit(descriptor, [this](Connections::Seat& seat) {
        Socket socket(seat, tls_.get());
        site_.Serve(socket);
      });
    }
  }

  Api& api_;
  const int listener_;
  const std::string address_;
  const std::shared_ptr<const CurrentCertificate> tls_;
  std::atomic<bool> stopping_ = false;
  Site site_;
  // After `site_`, which its threads use until it is destroyed.
  Connections connections_{Capacity(), kMaxWaitingBytes};
  std::thread acceptor_;
};

}  // namespace

Result<std::unique_ptr<Server>> Server::Start(Api& api, ServerOptions options) {
  const auto address = SplitAddress(options.address);
  if (!address || (address->host.find(':') != std::string::npos && address->host[0] != '[')) {
    return InvalidArgument(
        R"(--http: must be HOST:PORT, as in 127.0.0.1:7421 or [::1]:7421, or off, got "{}")",
        options.address);
  }
  std::error_code ignored;
  if (!options.web_root.empty() && !std::filesystem::is_directory(options.web_root, ignored)) {
    return InvalidArgument(R"(--web-root: "{}" is not a folder)", options.web_root);
  }
  const auto listener = Listen(*address);
  if (!listener) {
    return Fail(listener.error().code,
                "cannot serve HTTP on {}: {}; choose another address with --http HOST:PORT, or "
                "none with --http off",
                options.address, listener.error().message);
  }
  options.allowed_hosts.push_back(address->host);
  auto guard = Guard::Create(options.allowed_origins, options.allowed_hosts, options.tls);
  if (!guard) {
    close(*listener);
    return Forward(guard);
  }
  return std::make_unique<RunningServer>(api, std::move(*guard), std::move(options), address->host,
                                         *listener);
}

}  // namespace curvecast::http
