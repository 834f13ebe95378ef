#pragma once

#include <grpcpp/generic/generic_stub.h>

#include <condition_variable>
#include <deque>
#include <mutex>
#include <string>
#include <thread>

namespace curvecast::bench {

// Many readers of a server's stream, each on a connection of its own. They send one request,
// and parse nothing, so they cost the same whatever the server. One thread serves them all.
class Audience {
 public:
  // Messages of fewer than `least_bytes` are read but not counted.
  Audience(const std::string& address, const std::string& method, int count, size_t least_bytes,
           std::string request = "");
  ~Audience();

  // Waits until each reader has had one more message, and returns the size of the last. Throws if
  // a stream has ended.
  size_t AwaitAll();

 private:
  struct Reader {
    std::shared_ptr<grpc::Channel> channel;
    grpc::ClientContext context;
    std::unique_ptr<grpc::GenericClientAsyncReaderWriter> stream;
    grpc::ByteBuffer message;
    int steps = 0;
  };

  void Serve();
  void Count(size_t bytes);

  size_t least_bytes_;
  std::string request_;
  grpc::CompletionQueue queue_;
  std::deque<Reader> readers_;

  std::mutex mutex_;
  std::condition_variable changed_;
  size_t counted_ = 0;
  size_t last_bytes_ = 0;
  size_t ended_ = 0;

  std::jthread thread_;
};

}  // namespace curvecast::bench
