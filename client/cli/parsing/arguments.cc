#include "curvecast/client/cli/parsing/arguments.h"

#include <algorithm>
#include <cmath>

#include "curvecast/client/cli/output/text.h"
#include "curvecast/client/formats/text/text.h"
#include "curvecast/core/world/assets/name.h"

namespace curvecast::cli {
namespace {

Result<double> ParseNumber(const Flag& flag, std::string_view text) {
  const std::optional<double> parsed = ParseDecimal(Trim(text));
  if (!parsed) {
    return InvalidArgument("--{}: must be a finite number, got {}", flag.name, Quoted(text));
  }
  const double number = *parsed;
  // A count is read as a double so that "1e7" works. Below 2^53 that is exact.
  if (flag.type == Flag::kCount &&
      (number < 0 || number >= 0x1p53 || number != std::floor(number))) {
    return InvalidArgument("--{}: must be a whole number, 0 or more and below 2^53, got {}",
                           flag.name, Quoted(text));
  }
  return number;
}

}  // namespace

Result<> Arguments::Add(const Flag& flag, std::string_view text) {
  if (flag.type != Flag::kPath && !IsUtf8(text)) {
    return InvalidArgument("--{}: must be UTF-8, got {}", flag.name, Quoted(text));
  }
  const bool is_list = flag.type == Flag::kTexts || flag.type == Flag::kNumbers;
  const bool is_numeric =
      flag.type == Flag::kNumber || flag.type == Flag::kCount || flag.type == Flag::kNumbers;
  Values& values = values_[flag.name];
  const auto items = is_list ? Split(text, ',') : std::vector{text};
  values.list_sizes.push_back(items.size());
  for (const std::string_view item : items) {
    if (!is_numeric) {
      values.texts.emplace_back(is_list ? Trim(item) : item);
      continue;
    }
    const auto number = ParseNumber(flag, item);
    if (!number) return Forward(number);
    values.numbers.push_back(*number);
  }
  return {};
}

std::string Arguments::Text(const Flag& flag) const {
  return Has(flag) ? Texts(flag).back() : std::string();
}

std::optional<double> Arguments::Number(const Flag& flag) const {
  if (!Has(flag)) return std::nullopt;
  return Numbers(flag).back();
}

std::optional<uint64_t> Arguments::Count(const Flag& flag) const {
  if (!Has(flag)) return std::nullopt;
  return static_cast<uint64_t>(Numbers(flag).back());
}

std::vector<std::string> Arguments::Texts(const Flag& flag) const {
  return Has(flag) ? values_.at(flag.name).texts : std::vector<std::string>();
}

std::vector<double> Arguments::Numbers(const Flag& flag) const {
  return Has(flag) ? values_.at(flag.name).numbers : std::vector<double>();
}

std::vector<size_t> Arguments::ListSizes(const Flag& flag) const {
  return Has(flag) ? values_.at(flag.name).list_sizes : std::vector<size_t>();
}

Result<size_t> Choose(const Flag& flag, std::string_view text,
                      const std::vector<std::string>& choices) {
  const auto plain = [](std::string_view word) {
    std::string lower = Lower(word);
    std::replace(lower.begin(), lower.end(), '-', '_');
    return lower;
  };
  for (size_t i = 0; i < choices.size(); ++i) {
    if (plain(choices[i]) == plain(text)) return i;
  }
  return InvalidArgument("--{}: must be one of {}, got {}", flag.name, Join(choices, ", "),
                         Quoted(text));
}

}  // namespace curvecast::cli
