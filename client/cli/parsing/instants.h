#pragma once

#include <optional>
#include <string>
#include <variant>

#include "curvecast/client/cli/parsing/arguments.h"
#include "curvecast/client/client.h"

// Server times, as people write and read them.
namespace curvecast::cli {

// What "now" is: a server's time, or one that stands still.
class Present {
 public:
  Present(Client client) : from_(std::move(client)) {}  // NOLINT(google-explicit-constructor)
  explicit Present(double server_ms) : from_(server_ms) {}

  [[nodiscard]] Result<double> Ms() const;

 private:
  std::variant<Client, double> from_;
};

// The server time that `flag` gives, or nothing if it was not given. It may be:
//   milliseconds since the Unix epoch;
//   "now", or a span from now such as -5m or +1h30m, in ms, s, m, h and d;
//   a date, a time of today or both, as in "2026-12-25 14:30:05.5", which is local unless it ends
//   in Z or an offset such as +01:00.
[[nodiscard]] Result<std::optional<double>> InstantOf(const Arguments& arguments, const Flag& flag,
                                                      const Present& present);

// The local date and time, to the millisecond, in a form that InstantOf reads. It is rounded up, so
// the printed time of a revision finds that revision.
[[nodiscard]] std::string LocalTime(double server_ms);

}  // namespace curvecast::cli
