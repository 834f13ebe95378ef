#include "curvecast/tests/e2e/http/http_client.h"

#include <fmt/core.h>
#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <stdexcept>
#include <utility>

namespace curvecast {

std::string RequestText(std::string_view line, const std::string& headers) {
  const bool has_host = headers.find("Host:") != std::string::npos;
  return fmt::format("{} HTTP/1.1\r\n{}{}\r\n", line, has_host ? "" : "Host: localhost:7\r\n",
                     headers);
}

std::string PostText(const std::string& method, const std::string& json,
                     const std::string& headers) {
  return RequestText("POST /v1/" + method,
                     fmt::format("Content-Type: application/json\r\nContent-Length: {}\r\n{}",
                                 json.size(), headers)) +
         json;
}

HttpClient::HttpClient(int port) : descriptor_(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)) {
  const timeval patience{.tv_sec = 45};
  setsockopt(descriptor_, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
  const sockaddr_in address{AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}};
  if (connect(descriptor_, reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0) {
    throw std::runtime_error("cannot connect");
  }
}

HttpClient::~HttpClient() { close(descriptor_); }

void HttpClient::Send(std::string_view bytes) const {
  while (!bytes.empty()) {
    const ssize_t count = send(descriptor_, bytes.data(), bytes.size(), MSG_NOSIGNAL);
    if (count < 0) return;
    bytes.remove_prefix(count);
  }
}

HttpResponse HttpClient::ReadHead() {
  HttpResponse response{.status = std::stoi(TakeLine().substr(std::size("HTTP/1.1")))};
  for (std::string line = TakeLine(); !line.empty(); line = TakeLine()) {
    const size_t colon = line.find(": ");
    response.headers[line.substr(0, colon)] = line.substr(colon + 2);
  }
  return response;
}

std::string HttpClient::ReadChunk() {
  std::string chunk = Take(std::stoul(TakeLine(), nullptr, 16));
  if (!TakeLine().empty()) throw std::runtime_error("a chunk is longer than it says");
  return chunk;
}

HttpResponse HttpClient::Read() {
  HttpResponse response = ReadHead();
  if (response.headers.contains("Content-Length")) {
    response.body = Take(std::stoul(response.headers["Content-Length"]));
  } else if (response.headers.contains("Transfer-Encoding")) {
    for (std::string chunk = ReadChunk(); !chunk.empty(); chunk = ReadChunk())
      response.body += chunk;
  }
  return response;
}

HttpResponse HttpClient::Ask(std::string_view request) {
  Send(request);
  return Read();
}

std::string HttpClient::ReadToEnd() {
  while (Receive()) {
  }
  return std::exchange(received_, {});
}

bool HttpClient::Receive() {
  std::array<char, 1 << 16> block;
  const ssize_t count = recv(descriptor_, block.data(), block.size(), 0);
  if (count < 0 && errno == EAGAIN) throw std::runtime_error("the server is silent");
  if (count > 0) received_.append(block.data(), count);
  return count > 0;
}

std::string HttpClient::Take(size_t count) {
  while (received_.size() < count) {
    if (!Receive()) throw std::runtime_error("the server closed within a body");
  }
  std::string taken = received_.substr(0, count);
  received_.erase(0, count);
  return taken;
}

std::string HttpClient::TakeLine() {
  while (received_.find("\r\n") == std::string::npos) {
    if (!Receive()) throw std::runtime_error("the server closed within a line");
  }
  std::string line = Take(received_.find("\r\n"));
  Take(2);
  return line;
}

}  // namespace curvecast
