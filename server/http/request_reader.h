#pragma once

#include <memory>
#include <string>
#include <utility>

#include "curvecast/server/http/request.h"
#include "curvecast/server/http/socket.h"
#include "curvecast/server/http/status.h"

namespace curvecast::http {

// Reads the requests of one connection, within the limits. After a failure it is of no more use.
// The code is kCancelled if there is nobody to tell.
class RequestReader {
 public:
  explicit RequestReader(Socket& socket);
  ~RequestReader();

  // Needs `finished()`. Reads no more of the body than happens to come with the head.
  [[nodiscard]] tl::expected<Request, Refusal> ReadHead();

  // The body of the last head. Its memory is taken only as it arrives.
  [[nodiscard]] tl::expected<std::string, Refusal> ReadBody();

  // Whether the last request has been read to its end.
  [[nodiscard]] bool finished() const;

  // What has come after the last request, for a connection that goes on in another protocol.
  [[nodiscard]] std::string TakeRest() { return std::exchange(unparsed_, {}); }

 private:
  // Boost.Beast's, which is slow to compile and so is kept out of headers.
  struct Parser;

  // Gives the parser what has arrived, or else waits for more.
  [[nodiscard]] tl::expected<size_t, Refusal> Advance(const Connections::Wait& wait);

  Socket& socket_;
  std::unique_ptr<Parser> parser_;
  std::string unparsed_;
};

}  // namespace curvecast::http
