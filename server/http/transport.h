#pragma once

#include <memory>
#include <span>
#include <string_view>

#include "curvecast/server/api/access/certificate.h"

// OpenSSL's SSL.
struct ssl_st;

namespace curvecast::http {

// Moves bytes over a socket, in the clear or through TLS, and never waits. For one thread.
class Transport {
 public:
  // What came of one try.
  struct Progress {
    size_t bytes = 0;
    // With no bytes: the events to poll for before the next try, or 0 if the connection is over.
    short awaits = 0;
  };

  // With a `certificate`, which must outlive this, the client's first byte says whether it speaks
  // TLS. The handshake is then part of receiving.
  Transport(int descriptor, const CurrentCertificate* certificate);

  // `block` must hold a whole TLS record, 16 KiB, so that nothing is left where poll cannot see it.
  [[nodiscard]] Progress Receive(std::span<char> block);
  // After a try with no bytes, the next must be given the same ones.
  [[nodiscard]] Progress Send(std::string_view bytes);
  // Tells the client that nothing more will come.
  void EndOutput();

  [[nodiscard]] bool is_tls() const { return tls_ != nullptr; }
  // Whether TLS has failed, and has sent the client the reason.
  [[nodiscard]] bool refused() const { return refused_; }

 private:
  [[nodiscard]] Progress AfterTls(int result);

  const int descriptor_;
  // Null once the first byte has come.
  const CurrentCertificate* offered_;
  std::unique_ptr<ssl_st, void (*)(ssl_st*)> tls_;
  bool ended_ = false;
  bool refused_ = false;
};

}  // namespace curvecast::http
