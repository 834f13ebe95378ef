#pragma once

#include <optional>
#include <string>

#include "curvecast/client/cli/parsing/arguments.h"
#include "curvecast/client/client.h"

// Server times, as people write and read them.
namespace curvecast::cli {

// The server time that `flag` gives, or nothing if it was not given. It may be:
//   milliseconds since the Unix epoch;
//   "now", or a span from now such as -5m or +1h30m, in ms, s, m, h and d, by the server's clock;
//   a date, a time of today or both, as in "2026-12-25 14:30:05.5", which is local unless it ends
//   in Z or an offset such as +01:00.
[[nodiscard]] Result<std::optional<double>> InstantOf(const Arguments& arguments, const Flag& flag,
                                                      const Client& client);

// The local date and time, to the millisecond, in a form that InstantOf reads. It is rounded up, so
// the printed time of a revision finds that revision.
[[nodiscard]] std::string LocalTime(double server_ms);

}  // namespace curvecast::cli
