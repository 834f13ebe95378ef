#pragma once

#include <map>
#include <string>
#include <string_view>

namespace curvecast {

struct HttpResponse {
  int status = 0;
  // By name, as the server wrote it.
  std::map<std::string, std::string> headers;
  std::string body;
};

// The text of a request. `headers` are whole lines; Host is added unless it is among them.
std::string RequestText(std::string_view line, const std::string& headers = "");
std::string PostText(const std::string& method, const std::string& json,
                     const std::string& headers = "");

// A connection to a port on loopback, which sends any bytes. A read throws if the server closes
// first, or is silent for 45 seconds, which is less than the server waits for a client.
class HttpClient {
 public:
  explicit HttpClient(int port);
  HttpClient(const HttpClient&) = delete;
  HttpClient& operator=(const HttpClient&) = delete;
  ~HttpClient();

  // Gives up quietly if the server has closed.
  void Send(std::string_view bytes) const;
  HttpResponse ReadHead();
  // Empty at the end of a stream.
  std::string ReadChunk();
  HttpResponse Read();
  HttpResponse Ask(std::string_view request);
  // All that comes until the server closes.
  std::string ReadToEnd();

 private:
  bool Receive();
  std::string Take(size_t count);
  std::string TakeLine();

  int descriptor_;
  std::string received_;
};

}  // namespace curvecast
