#include "curvecast/client/formats/table/table_number.h"

#include <algorithm>
#include <string>

#include "curvecast/client/formats/text/text.h"

namespace curvecast {
namespace {

// Rewrites the signs and group marks that are not ASCII.
std::string InAscii(std::string_view cell) {
  constexpr std::pair<std::string_view, char> kForms[] = {
      {"\u2212", '-'}, {"\u2013", '-'}, {"\u00A0", ' '}, {"\u202F", ' '}, {"\u2019", '\''}};
  std::string text(cell);
  for (const auto& [form, plain] : kForms) {
    for (size_t at = 0; (at = text.find(form, at)) != std::string::npos;) {
      text.replace(at, form.size(), 1, plain);
    }
  }
  return text;
}

std::optional<double> ParseWithMark(std::string_view text, char mark) {
  const char other = mark == '.' ? ',' : '.';
  const size_t start = text.starts_with('-') || text.starts_with('+') ? 1 : 0;
  size_t at = start;
  while (at < text.size() && IsDigit(text[at])) ++at;
  std::string plain(text.substr(0, at));

  // Groups of three digits may follow a first group of up to three, which has no leading zero.
  if (at > start && at - start <= 3 && text[start] != '0' && at < text.size()) {
    const char group = text[at];
    while ((group == other || group == ' ' || group == '\'') && at + 4 <= text.size() &&
           text[at] == group && std::all_of(&text[at + 1], &text[at + 1] + 3, IsDigit)) {
      plain += text.substr(at + 1, 3);
      at += 4;
    }
  }
  const std::string_view rest = text.substr(at);
  const bool grouped = plain.size() != at;
  if (grouped && !rest.empty() && rest[0] != mark) return std::nullopt;
  if (rest.find(other) != std::string_view::npos) return std::nullopt;
  plain += rest;
  std::replace(plain.begin(), plain.end(), mark, '.');
  return ParseDecimal(plain);
}

}  // namespace

TableNumber ParseTableNumber(std::string_view cell) {
  // No number is this long, and a huge cell should cost nothing.
  if (cell.size() > 400) return {};
  const bool is_share = cell.ends_with('%');
  const std::string text = InAscii(is_share ? Trim(cell.substr(0, cell.size() - 1)) : cell);
  TableNumber number{ParseWithMark(text, '.'), ParseWithMark(text, ',')};
  for (std::optional<double>* value : {&number.with_point, &number.with_comma}) {
    // Moving the point gives 0.011 for 1.1%, where dividing would be off in the last place.
    if (is_share && *value)
      *value = ParseDecimal(fmt::format("{}e-2", **value)).value_or(**value / 100);
  }
  return number;
}

NumberAndUnit SplitUnit(std::string_view cell) {
  constexpr size_t kLongestUnit = 12;
  if (ParseTableNumber(cell).IsNumber()) return {cell};
  size_t end = std::min(cell.find_first_of("0123456789"), cell.size());
  end = std::min(cell.find_first_not_of("0123456789.,", end), cell.size());
  const NumberAndUnit split{cell.substr(0, end), Trim(cell.substr(end))};
  const bool is_unit = !split.unit.empty() && split.unit.size() <= kLongestUnit &&
                       split.unit.find_first_of("013456789 :-") == std::string_view::npos;
  return is_unit && ParseTableNumber(split.number).IsNumber() ? split : NumberAndUnit{cell};
}

std::optional<ClockReading> ParseClockReading(std::string_view cell) {
  ClockReading reading{cell.starts_with('-')};
  if (reading.is_negative) cell.remove_prefix(1);
  for (bool is_last = false; !is_last;) {
    std::string part(cell.substr(0, cell.find(':')));
    is_last = part.size() == cell.size();
    cell.remove_prefix(std::min(part.size() + 1, cell.size()));
    if (reading.parts.size() == 4 || part.empty() || !IsDigit(part.back()) ||
        part.find_first_not_of(is_last ? "0123456789.," : "0123456789") != std::string::npos) {
      return std::nullopt;
    }
    std::replace(part.begin(), part.end(), ',', '.');
    const std::optional<double> number = ParseDecimal(part);
    if (!number) return std::nullopt;
    reading.parts.push_back(*number);
  }
  if (reading.parts.size() < 2) return std::nullopt;
  return reading;
}

}  // namespace curvecast
