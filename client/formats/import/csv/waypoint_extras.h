#pragma once

#include <span>
#include <string>
#include <vector>

#include "curvecast/client/formats/table/table.h"
#include "curvecast/v1/asset.pb.h"

namespace curvecast {

// Gives `asset`, whose spline has a point for each row of `table`, what the `columns` hold: numbers
// and true or false as channels, text as markers, and a text that every row shares as a label.
// `names` are those of all the columns. One that cannot be used is passed over with a note.
void ReadWaypointExtras(const Table& table, const std::vector<std::string>& names,
                        std::span<const size_t> columns, v1::Asset& asset,
                        std::vector<std::string>& notes);

// Removes the last point of a loop, which repeats the first. The first gains the markers and
// channels that only the last had.
void DropRepeatedPoint(v1::Spline& spline);

}  // namespace curvecast
