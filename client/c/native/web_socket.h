#pragma once

#include <boost/asio/io_context.hpp>
#include <functional>
#include <memory>
#include <string>

#include "curvecast/client/c/sync_url.h"

namespace curvecast::c {

// A client's binary WebSocket, without TLS. It is used, and calls back, on its context's thread.
class WebSocket {
 public:
  struct Listener {
    std::function<void()> opened;
    // Nothing more is read until the next call of Read.
    std::function<void(std::string)> received;
    std::function<void(const std::string& reason)> closed;
  };

  [[nodiscard]] static std::shared_ptr<WebSocket> Open(boost::asio::io_context& context,
                                                       const SyncUrl& url, Listener listener);
  virtual ~WebSocket() = default;

  // These need it to have opened.
  virtual void Read() = 0;
  virtual void Send(std::string message) = 0;

  // Drops the connection. No callback comes after this.
  virtual void Close() = 0;
};

}  // namespace curvecast::c
