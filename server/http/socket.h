#pragma once

#include <string>
#include <string_view>

#include "curvecast/core/result.h"
#include "curvecast/server/http/connections.h"
#include "curvecast/server/http/transport.h"

namespace curvecast::http {

// One client's connection, for its own thread. A read or write fails with kCancelled if the client
// has gone or has been dropped, and with kDeadlineExceeded once kPatience has passed since `since`.
class Socket {
 public:
  // `certificate` is as for Transport.
  Socket(Connections::Seat& seat, const CurrentCertificate* certificate);

  [[nodiscard]] std::string peer() const;
  // Known once something has been read.
  [[nodiscard]] bool is_tls() const { return transport_.is_tls(); }
  // A client that has closed only its sending side counts as gone: the two look alike.
  [[nodiscard]] bool cancelled() const;

  // Appends at least one byte to `buffer`. A wait that ends at a stop fails with kUnavailable then.
  [[nodiscard]] Result<> Read(std::string& buffer, const Connections::Wait& wait);

  // Appends some of what has arrived, if anything has. It does not wait.
  [[nodiscard]] Result<> ReadArrived(std::string& buffer);

  // Sends all of `bytes`. `held_bytes` is the memory that the caller holds besides.
  [[nodiscard]] Result<> Write(std::string_view bytes, size_t held_bytes = 0);

  // Ends the output, and discards input for a moment. Closing with input unread would reset the
  // connection, and the client might never see the reply.
  void Linger();

  [[nodiscard]] Connections::Seat& seat() { return seat_; }

 private:
  [[nodiscard]] Result<> Await(short events, const Connections::Wait& wait, Instant deadline);

  Connections::Seat& seat_;
  Transport transport_;
};

}  // namespace curvecast::http
