#include "curvecast/client/cli/output/sequence_rows.h"

#include <algorithm>

#include "curvecast/client/cli/output/text.h"

namespace curvecast::cli {
namespace {

std::string EntryText(const SampleColumn& column, size_t row, bool as_json) {
  if (!column.texts.empty())
    return as_json ? JsonString(column.texts[row]) : Printable(column.texts[row]);
  if (column.is_bool) return column.numbers[row] != 0 ? "true" : "false";
  std::vector<std::string> parts(column.width);
  for (size_t i = 0; i < parts.size(); ++i)
    (as_json ? AppendJsonNumber : AppendReadable)(column.numbers[row * column.width + i], parts[i]);
  return as_json && column.is_vector ? JsonArray(parts) : Join(parts, ", ");
}

// The columns of each node, which come in a row.
std::vector<std::span<const SampleColumn>> ByNode(std::span<const SampleColumn> columns) {
  std::vector<std::span<const SampleColumn>> nodes;
  for (auto first = columns.begin(); first != columns.end();) {
    const auto end = std::find_if(
        first, columns.end(), [&](const SampleColumn& each) { return each.node != first->node; });
    if (first->node) nodes.emplace_back(first, end);
    first = end;
  }
  return nodes;
}

}  // namespace

bool AreOfSequence(std::span<const SampleColumn> columns) {
  return std::ranges::any_of(
      columns, [](const SampleColumn& column) { return column.node || !column.texts.empty(); });
}

std::string SequenceSampleText(std::span<const SampleColumn> columns, size_t row) {
  std::vector<std::string> whole;
  for (const SampleColumn& column : columns) {
    if (!column.node) whole.push_back(column.name + " " + EntryText(column, row, false));
  }
  std::vector<Row> rows = {{"node"}};
  bool has_channels = false;
  for (const auto& own : ByNode(columns)) {
    Row cells = {own[0].node->empty() ? "\"\"" : *own[0].node};
    std::vector<std::string> channels;
    for (const SampleColumn& column : own) {
      const std::string text = EntryText(column, row, false);
      (column.is_channel ? channels : cells)
          .push_back(column.is_channel ? column.name + " " + text : text);
      if (!column.is_channel && rows.size() == 1) rows[0].push_back(column.name);
    }
    has_channels = has_channels || !channels.empty();
    cells.push_back(Join(channels, "; "));
    rows.push_back(std::move(cells));
  }
  rows[0].emplace_back(has_channels ? "channels" : "");
  return (whole.empty() ? "" : Join(whole, "  ") + '\n') + (rows.size() > 1 ? Table(rows) : "");
}

JsonMembers SequenceSampleJson(std::span<const SampleColumn> columns, size_t row) {
  JsonMembers members;
  for (const SampleColumn& column : columns) {
    if (!column.node) members.emplace_back(column.name, EntryText(column, row, true));
  }
  JsonMembers nodes;
  for (const auto& own : ByNode(columns)) {
    JsonMembers node;
    JsonMembers channels;
    for (const SampleColumn& column : own)
      (column.is_channel ? channels : node).emplace_back(column.name, EntryText(column, row, true));
    if (!channels.empty()) node.emplace_back("channels", JsonObject(channels));
    nodes.emplace_back(*own[0].node, JsonObject(node));
  }
  if (!nodes.empty()) members.emplace_back("nodes", JsonObject(nodes));
  return members;
}

}  // namespace curvecast::cli
