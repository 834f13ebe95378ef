#pragma once

#include <fmt/core.h>

#include <stdexcept>
#include <string>
#include <vector>

#include "curvecast/tests/e2e/http/http_client.h"
#include "curvecast/tests/support/server_process.h"

namespace curvecast {

// A real curvecast-server with its HTTP port on, and an empty store.
class HttpServer {
 public:
  // `descriptors` is its limit on open files, or 0 to leave that alone.
  explicit HttpServer(const std::vector<std::string>& flags = {}, int descriptors = 0)
      : process_(Command(flags, descriptors)),
        port_(std::stoi(process_.AwaitOut("viewer on http://127.0.0.1:"))),
        grpc_address_(process_.AwaitOut("listening on ")) {}

  [[nodiscard]] int port() const { return port_; }
  [[nodiscard]] const std::string& grpc_address() const { return grpc_address_; }
  [[nodiscard]] Process& process() { return process_; }

  // Each of these uses a new connection.
  HttpResponse Ask(std::string_view request) const { return HttpClient(port_).Ask(request); }
  HttpResponse Post(const std::string& method, const std::string& json) const {
    return Ask(PostText(method, json));
  }

  // Publishes a straight line from the origin along +X.
  void PutLine(const std::string& name, double length) const {
    const auto response = Post(
        "Publish",
        fmt::format(
            R"({{"puts": [{{"name": "{}", "spline": {{"kind": "linear", "points": [{{"position": [0, 0]}}, {{"position": [{}, 0]}}]}}}}]}})",
            name, length));
    if (response.status != 200) throw std::runtime_error(response.body);
  }

 private:
  [[nodiscard]] std::vector<std::string> Command(const std::vector<std::string>& flags,
                                                 int descriptors) const {
    std::vector<std::string> command = {ProgramPath("curvecast-server"),
                                        "--listen=127.0.0.1:0",
                                        "--http=127.0.0.1:0",
                                        "--store=" + store_.path().string(),
                                        "--lead=0",
                                        "--log-level=warn"};
    command.insert(command.end(), flags.begin(), flags.end());
    if (descriptors != 0) {
      command.insert(
          command.begin(),
          {"/bin/sh", "-c", fmt::format(R"(ulimit -n {} && exec "$0" "$@")", descriptors)});
    }
    return command;
  }

  ScratchFolder store_;
  Process process_;
  int port_;
  std::string grpc_address_;
};

// How often `part` comes in `text`.
inline int CountOf(std::string_view text, std::string_view part) {
  int count = 0;
  for (size_t at = text.find(part); at != std::string_view::npos; at = text.find(part, at + 1))
    ++count;
  return count;
}

}  // namespace curvecast
