#pragma once

// Samples as a table of named columns, and that table as CSV or as raw floats.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "curvecast/core/result.h"
#include "curvecast/v1/samples.pb.h"

namespace curvecast {

struct SampleColumn {
  std::string name;
  std::vector<double> numbers;
  // Numbers per sample.
  size_t width = 1;
  // Whether an entry is an array, even in one dimension.
  bool is_vector = false;
  bool is_bool = false;
  // For the column of channels: the name of each number of an entry.
  std::vector<std::string> keys;
  // For a column of text: each entry. Its numbers are then all 0.
  std::vector<std::string> texts;
  // Sequences: the node that it is of, and whether it is one of that node's channels.
  std::optional<std::string> node;
  bool is_channel = false;

  // The name of one number of an entry, as in "value.x", "channels.grip" or "car.scale.x".
  [[nodiscard]] std::string Heading(size_t part) const;
};

// The columns that are filled: those of `order` first, then time, `u` and distance, then the rest.
// A sequence's nodes follow one by one, each with its channels last. The links of a node chain, if
// there are any, make a last column called "next".
[[nodiscard]] std::vector<SampleColumn> ColumnsOf(const v1::Samples& samples,
                                                  std::span<const v1::Samples::Column> order,
                                                  std::span<const int64_t> next = {});

// Adds to `headings` those of `columns` that it lacks.
void AddHeadings(std::span<const SampleColumn> columns, std::vector<std::string>& headings);

// `text` as one quoted cell. If a spreadsheet would take it for a formula, an apostrophe comes
// first.
[[nodiscard]] std::string CsvText(std::string_view text);

// The line of headings. One that holds a user's text, other than a plain word, is quoted.
[[nodiscard]] std::string CsvHeader(std::span<const std::string> headings);

// Appends a line for each sample: `prefix`, then a cell for each of `headings`, which is empty if
// no column has it. Numbers read back exactly, and a truth value is 0 or 1.
void AppendCsvRows(std::span<const SampleColumn> columns, std::span<const std::string> headings,
                   std::string_view prefix, std::string& csv);

// Appends the numbers as little-endian IEEE 754 floats, sample after sample, with no padding.
// Text is left out. Fails, naming the column, for a number that no float holds.
[[nodiscard]] Result<> AppendFloatRows(std::span<const SampleColumn> columns, std::string& bytes);

}  // namespace curvecast
