#pragma once

#include <optional>
#include <string>
#include <vector>

#include "curvecast/client/formats/import.h"

namespace curvecast {

struct TimeColumn {
  // Counted from 0.
  size_t column = 0;
  // The unit that its name states.
  std::optional<TimeUnit> unit;
  bool counts_frames = false;
};

// The column whose name best says that it is the time: "time_ms", "t", "Time (s)", "frame".
[[nodiscard]] std::optional<TimeColumn> FindTimeColumn(const std::vector<std::string>& names);

// Reads "s", "ms", "us", "ns", "min" or their names, or a frame rate such as "30fps".
[[nodiscard]] std::optional<TimeUnit> ParseTimeUnit(std::string_view text);

// Columns that make one track.
struct ValueColumns {
  std::string name;
  std::vector<size_t> columns;
  // Whether they are named x, y and so on, and are in that order.
  bool is_vector = false;
};

// Those of `columns` that are named as the components of one vector ("pos_x", "pos_y") make a
// track, and each of the others makes its own. But a lone vector, or up to four columns with none,
// make one track without a name.
[[nodiscard]] std::vector<ValueColumns> GroupValueColumns(const std::vector<std::string>& names,
                                                          const std::vector<size_t>& columns);

}  // namespace curvecast
