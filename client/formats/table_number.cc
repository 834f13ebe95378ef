#include "curvecast/client/formats/table_number.h"

#include <algorithm>
#include <string>

#include "curvecast/client/formats/text.h"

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
  const std::string text = InAscii(cell);
  return {ParseWithMark(text, '.'), ParseWithMark(text, ',')};
}

}  // namespace curvecast
