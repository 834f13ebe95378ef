#include "curvecast/client/cli/samples_printer.h"

#include <google/protobuf/reflection.h>

#include <algorithm>
#include <array>

#include "curvecast/client/cli/json.h"
#include "curvecast/client/cli/output.h"
#include "curvecast/client/cli/text.h"

namespace curvecast::cli {
namespace {

using google::protobuf::FieldDescriptor;

// The columns that are arrays even in one dimension.
constexpr std::array kVectorColumns = {v1::Samples::VALUE, v1::Samples::TANGENT,
                                       v1::Samples::DIRECTION, v1::Samples::VELOCITY,
                                       v1::Samples::PUSH};

// The columns that say where a sample was taken, which read best at the left.
constexpr std::array kLeadingColumns = {v1::Samples::TIME_MS, v1::Samples::U,
                                        v1::Samples::DISTANCE};

template <typename T>
std::vector<double> Read(const v1::Samples& samples, const FieldDescriptor* field) {
  const auto entries = v1::Samples::GetReflection()->GetRepeatedFieldRef<T>(samples, field);
  std::vector<double> numbers(entries.size());
  for (size_t i = 0; i < numbers.size(); ++i) numbers[i] = static_cast<double>(entries.Get(i));
  return numbers;
}

std::vector<double> NumbersOf(const v1::Samples& samples, const FieldDescriptor* field) {
  switch (field->cpp_type()) {
    case FieldDescriptor::CPPTYPE_DOUBLE:
      return Read<double>(samples, field);
    case FieldDescriptor::CPPTYPE_FLOAT:
      return Read<float>(samples, field);
    case FieldDescriptor::CPPTYPE_BOOL:
      return Read<bool>(samples, field);
    case FieldDescriptor::CPPTYPE_INT32:
      return Read<int32_t>(samples, field);
    case FieldDescriptor::CPPTYPE_INT64:
      return Read<int64_t>(samples, field);
    case FieldDescriptor::CPPTYPE_UINT32:
      return Read<uint32_t>(samples, field);
    case FieldDescriptor::CPPTYPE_UINT64:
      return Read<uint64_t>(samples, field);
    default:
      return {};
  }
}

// How much of a number's text comes before its decimal point.
size_t WholeLength(std::string_view number) { return std::min(number.find('.'), number.size()); }

}  // namespace

struct SamplesPrinter::Column {
  std::string name;
  std::vector<double> numbers;
  // Numbers per sample.
  size_t width = 1;
  bool is_vector = false;
  bool is_bool = false;

  void Append(size_t index, void (*append_number)(double, std::string&), std::string& text) const {
    if (is_bool) {
      text += numbers[index] != 0 ? "true" : "false";
    } else {
      append_number(numbers[index], text);
    }
  }

  [[nodiscard]] std::string Heading(size_t part) const {
    if (width == 1) return name;
    return width <= 4 ? fmt::format("{}.{}", name, "xyzw"[part]) : fmt::format("{}.{}", name, part);
  }
};

std::vector<SamplesPrinter::Column> SamplesPrinter::FilledColumns(
    const v1::Samples& samples) const {
  const auto* const descriptor = v1::Samples::descriptor();
  std::vector<int> order(options_.order.begin(), options_.order.end());
  order.insert(order.end(), kLeadingColumns.begin(), kLeadingColumns.end());
  for (int i = 0; i < descriptor->field_count(); ++i)
    order.push_back(descriptor->field(i)->number());

  std::vector<Column> columns;
  for (auto number = order.begin(); number != order.end(); ++number) {
    const FieldDescriptor* const field = descriptor->FindFieldByNumber(*number);
    const bool seen = std::find(order.begin(), number, *number) != number;
    if (seen || field == nullptr || !field->is_repeated() || samples.count() == 0) continue;
    // An orientation only repeats `direction` and `up`, in four columns that are hard to read.
    const bool is_default_table = !options_.json && options_.order.empty();
    if (is_default_table && *number == v1::Samples::ORIENTATION && !samples.up().empty()) continue;
    Column column{.name = field->name(), .numbers = NumbersOf(samples, field)};
    column.width = column.numbers.size() / samples.count();
    column.is_vector =
        column.width > 1 || std::count(kVectorColumns.begin(), kVectorColumns.end(), *number) > 0;
    column.is_bool = field->cpp_type() == FieldDescriptor::CPPTYPE_BOOL;
    if (column.width > 0) columns.push_back(std::move(column));
  }
  return columns;
}

Result<> SamplesPrinter::Add(uint64_t revision, size_t asset, uint64_t total,
                             const v1::Samples& samples) {
  const std::vector<Column> columns = FilledColumns(samples);
  text_.clear();
  if (asset >= assets_begun_) {
    if (options_.json) {
      BeginJson(revision, asset);
    } else {
      BeginTable(asset, columns, samples.count() < total);
    }
    assets_begun_ = asset + 1;
    rows_ = 0;
  }
  if (options_.json) {
    AppendJsonRows(columns, samples.count());
  } else {
    AppendTableRows(columns, samples.count());
  }
  return Print(text_);
}

Result<> SamplesPrinter::Finish() {
  if (!options_.json) return {};
  return Print(options_.names.size() > 1 ? "\n]}]}\n" : "\n]}\n");
}

void SamplesPrinter::BeginJson(uint64_t revision, size_t asset) {
  if (assets_begun_ > 0) {
    text_ += "\n]}, {";
  } else {
    text_ += fmt::format("{{\"revision\": {}, ", revision);
    if (options_.server_ms) text_ += "\"server_ms\": " + JsonNumber(*options_.server_ms) + ", ";
    if (options_.names.size() > 1) text_ += "\"assets\": [{";
  }
  text_ += fmt::format(R"("name": {}, "samples": [)", JsonString(options_.names.at(asset)));
}

void SamplesPrinter::AppendJsonRows(const std::vector<Column>& columns, size_t count) {
  std::vector<std::string> keys;
  keys.reserve(columns.size());
  for (const Column& column : columns) {
    keys.push_back(fmt::format("{}\"{}\": {}", keys.empty() ? "" : ", ", column.name,
                               column.is_vector ? "[" : ""));
  }
  for (size_t row = 0; row < count; ++row) {
    text_ += rows_++ == 0 ? "\n  {" : ",\n  {";
    for (size_t c = 0; c < columns.size(); ++c) {
      const Column& column = columns[c];
      text_ += keys[c];
      for (size_t part = 0; part < column.width; ++part) {
        if (part > 0) text_ += ", ";
        column.Append(row * column.width + part, AppendJsonNumber, text_);
      }
      if (column.is_vector) text_ += ']';
    }
    text_ += '}';
  }
}

void SamplesPrinter::BeginTable(size_t asset, const std::vector<Column>& columns,
                                bool more_to_come) {
  if (assets_begun_ > 0) text_ += '\n';
  if (options_.names.size() > 1) text_ += options_.names.at(asset) + ":\n";

  // The first piece sets the widths, so it leaves room for numbers like -123456.123456 to come.
  const Cell least = more_to_come ? Cell{.whole = 7, .fraction = 7} : Cell{};
  cells_.clear();
  std::string number;
  for (const Column& column : columns) {
    for (size_t part = 0; part < column.width; ++part) {
      Cell cell = least;
      for (size_t i = part; i < column.numbers.size(); i += column.width) {
        number.clear();
        column.Append(i, AppendReadable, number);
        cell.whole = std::max(cell.whole, WholeLength(number));
        cell.fraction = std::max(cell.fraction, number.size() - WholeLength(number));
      }
      const std::string heading = column.Heading(part);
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
        column.Append(row * column.width + part, AppendReadable, number);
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
