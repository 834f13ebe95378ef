#pragma once

// One sample of a sequence, which has too many numbers for one row of a table.

#include <span>
#include <string>

#include "curvecast/client/cli/output/json.h"
#include "curvecast/client/formats/export/sample_table.h"

namespace curvecast::cli {

// Whether any of `columns` is a node's or is text, as only a sequence's are.
[[nodiscard]] bool AreOfSequence(std::span<const SampleColumn> columns);

// A line with what belongs to the whole, and then a table with a row for each node.
[[nodiscard]] std::string SequenceSampleText(std::span<const SampleColumn> columns, size_t row);

// What belongs to the whole, and then "nodes": an object with a member for each.
[[nodiscard]] JsonMembers SequenceSampleJson(std::span<const SampleColumn> columns, size_t row);

}  // namespace curvecast::cli
