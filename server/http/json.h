#pragma once

#include <atomic>
#include <condition_variable>
#include <mutex>
#include <string>

#include "curvecast/core/result.h"
#include "curvecast/server/api/server_limits.h"
#include "curvecast/server/http/socket.h"

namespace google::protobuf {
class Message;
}

namespace curvecast::http {

// Turns messages into proto3 JSON and back. Any thread may call it. Large ones take much time and
// memory, so they are done two at a time, at low priority, and not at all once the client has gone.
class JsonCodec {
 public:
  // `limits` must outlive this.
  explicit JsonCodec(const ServerLimits& limits) : limits_(limits) {}

  // An empty text is an empty message. An unknown field is an error, and the case of enum values
  // is ignored.
  [[nodiscard]] Result<> Read(const Socket& socket, std::string text,
                              google::protobuf::Message& message);

  // One line without a line break, with the protos' own field names, and with default values.
  [[nodiscard]] Result<std::string> Write(const Socket& socket,
                                          const google::protobuf::Message& message);

 private:
  template <typename Work>
  auto InTurn(const Socket& socket, size_t bytes, Work work) -> decltype(work({}));

  const ServerLimits& limits_;
  // Held while a message is printed of which two would not fit in the budget.
  std::mutex printing_large_;
  std::mutex mutex_;
  std::condition_variable turn_ended_;
  // Turns are taken in order of arrival.
  size_t turns_given_ = 0;
  size_t turns_ended_ = 0;
  std::atomic<size_t> queued_bytes_ = 0;
};

}  // namespace curvecast::http
