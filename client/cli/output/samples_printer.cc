#include "curvecast/client/cli/output/samples_printer.h"

#include <algorithm>

#include "curvecast/client/cli/output/json.h"
#include "curvecast/client/cli/output/sequence_rows.h"
#include "curvecast/client/cli/output/text.h"

namespace curvecast::cli {
namespace {

void Append(const SampleColumn& column, size_t index, void (*append_number)(double, std::string&),
            std::string& text) {
  if (column.is_bool) {
    text += column.numbers[index] != 0 ? "true" : "false";
  } else {
    append_number(column.numbers[index], text);
  }
}

// How much of a number's text comes before its decimal point.
size_t WholeLength(std::string_view number) { return std::min(number.find('.'), number.size()); }

}  // namespace

Result<> SamplesPrinter::Add(uint64_t revision, size_t asset, uint64_t total,
                             const v1::Samples& samples, std::span<const int64_t> next) {
  std::vector<Column> columns = ColumnsOf(samples, options_.order, next);
  // An orientation only repeats `direction` and `up`, in four columns that are hard to read.
  if (!options_.json && options_.order.empty() && !samples.up().empty()) {
    std::erase_if(columns, [](const Column& column) { return column.name == "orientation"; });
  }
  const bool is_sequence = AreOfSequence(columns);
  text_.clear();
  if (asset >= assets_begun_) {
    if (options_.json) {
      BeginJson(revision, asset);
    } else {
      if (assets_begun_ > 0) text_ += '\n';
      if (several()) text_ += options_.names.at(asset) + ":\n";
      if (!is_sequence) BeginTable(columns, samples.count() < total);
    }
    assets_begun_ = asset + 1;
    rows_ = 0;
  }
  if (is_sequence) {
    AppendSequenceRows(columns, samples.count());
  } else if (options_.json) {
    AppendJsonRows(columns, samples.count());
  } else {
    AppendTableRows(columns, samples.count());
  }
  return options_.write(text_);
}

Result<> SamplesPrinter::Finish() {
  if (!options_.json) return {};
  return options_.write(several() ? "\n]}]}\n" : "\n]}\n");
}

void SamplesPrinter::BeginJson(uint64_t revision, size_t asset) {
  if (assets_begun_ > 0) {
    text_ += "\n]}, {";
  } else {
    text_ += fmt::format("{{\"revision\": {}, ", revision);
    if (options_.server_ms) text_ += "\"server_ms\": " + JsonNumber(*options_.server_ms) + ", ";
    if (several()) text_ += "\"assets\": [{";
  }
  text_ += fmt::format(R"("name": {}, "samples": [)", JsonString(options_.names.at(asset)));
}

void SamplesPrinter::AppendJsonRows(const std::vector<Column>& columns, size_t count) {
  std::vector<std::string> keys;
  keys.reserve(columns.size());
  for (const Column& column : columns) {
    keys.push_back(fmt::format("{}\"{}\": {}", keys.empty() ? "" : ", ", column.name,
                               !column.keys.empty() ? "{"
                               : column.is_vector   ? "["
                                                    : ""));
  }
  for (size_t row = 0; row < count; ++row) {
    text_ += rows_++ == 0 ? "\n  {" : ",\n  {";
    for (size_t c = 0; c < columns.size(); ++c) {
      const Column& column = columns[c];
      text_ += keys[c];
      for (size_t part = 0; part < column.width; ++part) {
        if (part > 0) text_ += ", ";
        if (!column.keys.empty()) text_ += JsonString(column.keys[part]) + ": ";
        Append(column, row * column.width + part, AppendJsonNumber, text_);
      }
      if (column.is_vector) text_ += ']';
      if (!column.keys.empty()) text_ += '}';
    }
    text_ += '}';
  }
}

void SamplesPrinter::AppendSequenceRows(const std::vector<Column>& columns, size_t count) {
  for (size_t row = 0; row < count; ++row, ++rows_) {
    if (options_.json) {
      text_ += (rows_ == 0 ? "\n  " : ",\n  ") + JsonObject(SequenceSampleJson(columns, row));
    } else {
      if (rows_ > 0 && columns.back().node) text_ += '\n';
      text_ += SequenceSampleText(columns, row);
    }
  }
}

void SamplesPrinter::BeginTable(const std::vector<Column>& columns, bool more_to_come) {
  // The first piece sets the widths, so it leaves room for numbers like -123456.123456 to come.
  const Cell least = more_to_come ? Cell{.whole = 7, .fraction = 7} : Cell{};
  cells_.clear();
  std::string number;
  for (const Column& column : columns) {
    for (size_t part = 0; part < column.width; ++part) {
      Cell cell = least;
      for (size_t i = part; i < column.numbers.size(); i += column.width) {
        number.clear();
        Append(column, i, AppendReadable, number);
        cell.whole = std::max(cell.whole, WholeLength(number));
        cell.fraction = std::max(cell.fraction, number.size() - WholeLength(number));
      }
      const std::string heading = Printable(column.Heading(part));
      const size_t width = std::max(cell.whole + cell.fraction, heading.size());
      cell.whole = width - cell.fraction;
      text_ += fmt::format("{}{:>{}}", cells_.empty() ? "" : "  ", heading, width);
      cells_.push_back(cell);
    }
  }
  text_ += '\n';
}

void SamplesPrinter::AppendTableRows(const std::vector<Column>& columns, size_t count) {
  std::string number;
  for (size_t row = 0; row < count; ++row) {
    size_t next_cell = 0;
    size_t owed = 0;  // Spaces, which are written only if a number follows them.
    for (const Column& column : columns) {
      for (size_t part = 0; part < column.width; ++part) {
        const Cell& cell = cells_.at(next_cell++);
        number.clear();
        Append(column, row * column.width + part, AppendReadable, number);
        const size_t whole = WholeLength(number);
        text_.append(owed + cell.whole - std::min(cell.whole, whole), ' ');
        text_ += number;
        owed = cell.fraction - std::min(cell.fraction, number.size() - whole) + 2;
      }
    }
    text_ += '\n';
  }
}

}  // namespace curvecast::cli
