#include "curvecast/client/formats/export/sample_table.h"

#include <fmt/format.h>
#include <google/protobuf/reflection.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <limits>
#include <map>
#include <set>

#include "curvecast/client/formats/text/text.h"

namespace curvecast {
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

SampleColumn ChannelsOf(const v1::Samples& samples) {
  SampleColumn column{.name = "channels", .width = static_cast<size_t>(samples.channels_size())};
  for (const v1::Channel& channel : samples.channels()) column.keys.push_back(channel.name());
  for (int row = 0; row < static_cast<int>(samples.count()); ++row) {
    for (const v1::Channel& channel : samples.channels())
      column.numbers.push_back(row < channel.values_size() ? channel.values(row) : 0);
  }
  return column;
}

// The columns that hold the numbers of each of a sequence's nodes in turn.
constexpr std::array kNodeColumns = {v1::Samples::TRANSLATION, v1::Samples::ROTATION,
                                     v1::Samples::SCALE, v1::Samples::MATRIX};

// Adds each node's part of `wholes`, and then its channels.
void AddNodeColumns(const v1::Samples& samples, std::span<const SampleColumn> wholes,
                    std::vector<SampleColumn>& columns) {
  std::map<std::string, std::vector<SampleColumn>> channels;
  for (const v1::Channel& channel : samples.channels()) {
    if (channel.dimensions() == 0) continue;
    channels[channel.node()].push_back(
        {.name = channel.name(),
         .numbers = {channel.values().begin(), channel.values().end()},
         .width = channel.dimensions(),
         .is_vector = true,
         .node = channel.node(),
         .is_channel = true});
  }
  for (int node = 0; node < samples.nodes_size(); ++node) {
    for (const SampleColumn& whole : wholes) {
      SampleColumn& part =
          columns.emplace_back(SampleColumn{.name = whole.name,
                                            .width = whole.width / samples.nodes_size(),
                                            .is_vector = true,
                                            .node = samples.nodes(node)});
      for (size_t row = 0; row < samples.count(); ++row) {
        const double* const first = &whole.numbers[row * whole.width + node * part.width];
        part.numbers.insert(part.numbers.end(), first, first + part.width);
      }
    }
    if (auto own = channels.extract(samples.nodes(node)))
      std::ranges::move(own.mapped(), std::back_inserter(columns));
  }
  for (auto& [node, own] : channels) std::ranges::move(own, std::back_inserter(columns));
}

size_t RowCount(std::span<const SampleColumn> columns) {
  return columns.empty() ? 0 : columns[0].numbers.size() / columns[0].width;
}

}  // namespace

std::string SampleColumn::Heading(size_t part) const {
  if (!keys.empty()) return name + "." + keys[part];
  std::string stem = fmt::format("{}{}{}{}", node.value_or(""), node && !node->empty() ? "." : "",
                                 is_channel ? "channels." : "", name);
  if (width == 1) return stem;
  return width <= 4 && !is_channel ? fmt::format("{}.{}", stem, "xyzw"[part])
                                   : fmt::format("{}.{}", stem, part);
}

std::vector<SampleColumn> ColumnsOf(const v1::Samples& samples,
                                    std::span<const v1::Samples::Column> order,
                                    std::span<const int64_t> next) {
  const auto* const descriptor = v1::Samples::descriptor();
  std::vector<int> numbers(order.begin(), order.end());
  numbers.insert(numbers.end(), kLeadingColumns.begin(), kLeadingColumns.end());
  for (int i = 0; i < descriptor->field_count(); ++i) {
    numbers.push_back(descriptor->field(i)->number());
  }

  std::vector<SampleColumn> columns;
  std::vector<SampleColumn> of_nodes;
  for (auto number = numbers.begin(); number != numbers.end(); ++number) {
    const FieldDescriptor* const field = descriptor->FindFieldByNumber(*number);
    const bool seen = std::find(numbers.begin(), number, *number) != number;
    if (seen || field == nullptr || !field->is_repeated() || samples.count() == 0) continue;
    if (*number == v1::Samples::CHANNELS) {
      if (!samples.channels().empty() && samples.channels(0).dimensions() == 0)
        columns.push_back(ChannelsOf(samples));
      continue;
    }
    if (*number == v1::Samples::CAMERA && !samples.camera().empty()) {
      columns.push_back({.name = "camera",
                         .numbers = std::vector<double>(samples.count()),
                         .texts = {samples.camera().begin(), samples.camera().end()}});
    }
    if (field->cpp_type() == FieldDescriptor::CPPTYPE_STRING) continue;
    SampleColumn column{.name = std::string(field->name()),
                        .is_bool = field->cpp_type() == FieldDescriptor::CPPTYPE_BOOL};
    column.numbers = column.is_bool ? Read<bool>(samples, field) : Read<double>(samples, field);
    column.width = column.numbers.size() / samples.count();
    column.is_vector =
        column.width > 1 || std::count(kVectorColumns.begin(), kVectorColumns.end(), *number) > 0;
    const bool is_of_nodes = std::count(kNodeColumns.begin(), kNodeColumns.end(), *number) > 0;
    if (column.width > 0) (is_of_nodes ? of_nodes : columns).push_back(std::move(column));
  }
  AddNodeColumns(samples, of_nodes, columns);
  if (!next.empty()) columns.push_back({"next", std::vector<double>(next.begin(), next.end())});
  return columns;
}

void AddHeadings(std::span<const SampleColumn> columns, std::vector<std::string>& headings) {
  std::set<std::string> known(headings.begin(), headings.end());
  for (const SampleColumn& column : columns) {
    for (size_t part = 0; part < column.width; ++part) {
      std::string heading = column.Heading(part);
      if (known.insert(heading).second) headings.push_back(std::move(heading));
    }
  }
}

std::string CsvText(std::string_view text) {
  // Some spreadsheets skip white space first, and some take the full-width signs too. With the
  // apostrophe among them, dropping a leading one always gives the text back.
  constexpr std::string_view kStarts[] = {"=", "+", "-", "@", "'", "＝", "＋", "－", "＠"};
  const bool is_formula =
      std::any_of(std::begin(kStarts), std::end(kStarts),
                  [&](std::string_view start) { return Trim(text).starts_with(start); });
  std::string cell = is_formula ? "\"'" : "\"";
  for (const char c : text) cell.append(c == '"' ? 2 : 1, c);
  return cell + '"';
}

std::string CsvHeader(std::span<const std::string> headings) {
  constexpr std::string_view kPlain =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.";
  std::vector<std::string> cells;
  for (const std::string& heading : headings)
    cells.push_back(heading.find_first_not_of(kPlain) == std::string::npos ? heading
                                                                           : CsvText(heading));
  return Join(cells, ",") + '\n';
}

void AppendCsvRows(std::span<const SampleColumn> columns, std::span<const std::string> headings,
                   std::string_view prefix, std::string& csv) {
  struct Cell {
    const SampleColumn* column = nullptr;
    size_t part = 0;
  };
  std::vector<Cell> cells(headings.size());
  std::map<std::string_view, size_t> places;
  for (size_t i = 0; i < headings.size(); ++i) places.emplace(headings[i], i);
  for (const SampleColumn& column : columns) {
    for (size_t part = 0; part < column.width; ++part) {
      const auto found = places.find(column.Heading(part));
      if (found != places.end()) cells[found->second] = {&column, part};
    }
  }
  std::array<char, 32> digits{};
  for (size_t row = 0, rows = RowCount(columns); row < rows; ++row) {
    csv += prefix;
    for (const Cell& cell : cells) {
      if (cell.column != nullptr && !cell.column->texts.empty()) {
        csv += CsvText(cell.column->texts[row]);
      } else if (cell.column != nullptr) {
        const double number = cell.column->numbers[row * cell.column->width + cell.part];
        csv.append(digits.data(), fmt::format_to(digits.data(), "{}", number));
      }
      csv += &cell == &cells.back() ? '\n' : ',';
    }
  }
}

Result<> AppendFloatRows(std::span<const SampleColumn> columns, std::string& bytes) {
  for (size_t row = 0, rows = RowCount(columns); row < rows; ++row) {
    for (const SampleColumn& column : columns) {
      for (size_t part = 0; part < column.width && column.texts.empty(); ++part) {
        const double number = column.numbers[row * column.width + part];
        if (!(std::abs(number) <= std::numeric_limits<float>::max())) {
          return InvalidArgument("{}: reaches {}, which no float holds", column.Heading(part),
                                 number);
        }
        const auto bits = std::bit_cast<uint32_t>(static_cast<float>(number));
        for (int shift = 0; shift < 32; shift += 8) bytes += static_cast<char>(bits >> shift);
      }
    }
  }
  return {};
}

}  // namespace curvecast
