#include "curvecast/client/cli/output/text.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include "curvecast/client/formats/text/text.h"

namespace curvecast::cli {
namespace {

// Counts characters, not bytes, so that a name with accents keeps its row in line.
size_t Width(std::string_view utf8) {
  return std::count_if(utf8.begin(), utf8.end(), [](char byte) { return (byte & 0xC0) != 0x80; });
}

}  // namespace

std::vector<std::string_view> Split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  for (size_t end = 0; (end = text.find(separator)) != std::string_view::npos;) {
    parts.push_back(text.substr(0, end));
    text.remove_prefix(end + 1);
  }
  parts.push_back(text);
  return parts;
}

void AppendReadable(double number, std::string& text) {
  if (!(std::abs(number) < 1e15)) {
    text += fmt::format("{:.7g}", number);
    return;
  }
  std::array<char, 32> buffer;
  const char* const end =
      std::to_chars(buffer.begin(), buffer.end(), number, std::chars_format::fixed, 6).ptr;
  std::string_view digits(buffer.data(), end);
  while (digits.ends_with('0')) digits.remove_suffix(1);
  if (digits.ends_with('.')) digits.remove_suffix(1);
  text += digits == "-0" ? "0" : digits;
}

std::string Readable(double number) {
  if (number != 0 && std::abs(number) < 1e-4) return fmt::format("{:.2e}", number);
  std::string text;
  AppendReadable(number, text);
  return text;
}

std::string OffTimetable(double phase_ms) {
  const double rounded_ms = std::round(std::abs(phase_ms) * 1000) / 1000;
  if (rounded_ms == 0) return "";
  return fmt::format("{} ms {}", Readable(rounded_ms), phase_ms > 0 ? "ahead" : "behind");
}

std::string Counted(size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string Table(std::vector<Row> rows) {
  std::vector<size_t> widths;
  for (Row& row : rows) {
    while (!row.empty() && row.back().empty()) row.pop_back();
    for (std::string& cell : row) cell = Printable(cell);
    widths.resize(std::max(widths.size(), row.size()));
    for (size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], Width(row[i]));
  }
  std::string text;
  for (const Row& row : rows) {
    for (size_t i = 0; i < row.size(); ++i) {
      text += row[i];
      if (i + 1 < row.size()) text.append(widths[i] - Width(row[i]) + 2, ' ');
    }
    text += '\n';
  }
  return text;
}

}  // namespace curvecast::cli
