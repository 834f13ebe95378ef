#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

namespace curvecast {

struct Admission;

// What a port knows of the client of one call. Nothing is worked out until it is asked for.
class Call {
 public:
  // The client's network address, as in "ipv4:127.0.0.1:50412".
  [[nodiscard]] virtual std::string peer() const = 0;

  // An HTTP header, or gRPC metadata. `name` is in lower case.
  [[nodiscard]] virtual std::optional<std::string_view> Header(std::string_view name) const = 0;

  // Whether the client has gone or given up. Ask only on the call's own thread.
  [[nodiscard]] virtual bool cancelled() const = 0;

 protected:
  ~Call() = default;

 private:
  friend class Api;

  // Set by Api::Admit, on a server with tokens.
  std::shared_ptr<const Admission> admission_;
};

}  // namespace curvecast
