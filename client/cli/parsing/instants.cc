#include "curvecast/client/cli/parsing/instants.h"

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>
#include <ctime>

#include "curvecast/client/formats/text/text.h"
#include "curvecast/core/world/assets/name.h"

namespace curvecast::cli {
namespace {

// Removes from the front of `text` as much as is made of `characters`, and returns it.
std::string_view TakeRun(std::string_view& text, std::string_view characters) {
  const std::string_view run = text.substr(0, text.find_first_not_of(characters));
  text.remove_prefix(run.size());
  return run;
}

bool Take(std::string_view& text, char character) {
  const bool is_there = text.starts_with(character);
  if (is_there) text.remove_prefix(1);
  return is_there;
}

// A whole number of up to four digits, or -1 if there is none or it is above `most`.
int TakeNumber(std::string_view& text, int most) {
  const std::string_view digits = TakeRun(text, "0123456789");
  const int number = digits.empty() || digits.size() > 4 ? -1 : std::stoi(std::string(digits));
  return number <= most ? number : -1;
}

// Milliseconds from now.
std::optional<double> ParseSpan(std::string_view text) {
  constexpr std::array<std::pair<std::string_view, double>, 6> kUnits = {
      {{"ms", 1}, {"s", 1e3}, {"m", 60e3}, {"min", 60e3}, {"h", 3600e3}, {"d", 86400e3}}};
  if (text == "now") return 0;
  const bool ago = Take(text, '-');
  if (!ago && !Take(text, '+')) return std::nullopt;
  double span_ms = 0;
  do {
    const std::optional<double> count = ParseDecimal(TakeRun(text, "0123456789."));
    const std::string_view name = TakeRun(text, "dhimns");
    const auto* const unit = std::find_if(kUnits.begin(), kUnits.end(),
                                          [&](const auto& each) { return each.first == name; });
    if (!count || unit == kUnits.end()) return std::nullopt;
    span_ms += *count * unit->second;
  } while (!text.empty());
  return ago ? -span_ms : span_ms;
}

bool TakeDate(std::string_view& text, std::tm& date) {
  const int year = TakeNumber(text, 9999);
  const int month = Take(text, '-') ? TakeNumber(text, 12) : -1;
  const int day = Take(text, '-') ? TakeNumber(text, 31) : -1;
  date = {.tm_mday = day, .tm_mon = month - 1, .tm_year = year - 1900};
  return year >= 1970 && month > 0 && day > 0 && (std::chrono::year(year) / month / day).ok();
}

// Seconds east of UTC.
std::optional<int> ParseZone(std::string_view text) {
  if (text == "z" || text == "utc") return 0;
  const bool west = Take(text, '-');
  if (!west && !Take(text, '+')) return std::nullopt;
  const bool packed = text.size() == 4 && text.find(':') == std::string_view::npos;
  const int first = TakeNumber(text, packed ? 2359 : 23);
  const int hours = packed ? first / 100 : first;
  const int minutes = packed ? first % 100 : Take(text, ':') ? TakeNumber(text, 59) : 0;
  if (first < 0 || minutes < 0 || minutes > 59 || !text.empty()) return std::nullopt;
  return (west ? -60 : 60) * (60 * hours + minutes);
}

std::optional<double> ParseCalendar(std::string_view text, double now_ms) {
  std::tm when{};
  const bool has_date = text.find('-') < text.find(':');
  if (has_date && !TakeDate(text, when)) return std::nullopt;
  int hour = 0;
  int minute = 0;
  std::optional<double> second = 0;
  if (!has_date || Take(text, 't') || Take(text, ' ')) {
    hour = TakeNumber(text, 23);
    minute = Take(text, ':') ? TakeNumber(text, 59) : -1;
    if (Take(text, ':')) second = ParseDecimal(TakeRun(text, "0123456789."));
  }
  const std::optional<int> zone = ParseZone(Trim(text));
  if (hour < 0 || minute < 0 || !second || *second >= 60 || (!zone && !text.empty())) {
    return std::nullopt;
  }

  if (!has_date) {
    const std::time_t now = static_cast<std::time_t>(now_ms / 1000) + zone.value_or(0);
    (zone ? gmtime_r : localtime_r)(&now, &when);
  }
  when.tm_hour = hour;
  when.tm_min = minute;
  when.tm_sec = 0;
  when.tm_isdst = -1;
  const std::time_t whole = zone ? timegm(&when) - *zone : std::mktime(&when);
  return 1000 * static_cast<double>(whole) + 1000 * *second;
}

}  // namespace

Result<double> Present::Ms() const {
  if (const double* server_ms = std::get_if<double>(&from_)) return *server_ms;
  return std::get<Client>(from_).Probe({}).map(&v1::ProbeResponse::send_ms);
}

Result<std::optional<double>> InstantOf(const Arguments& arguments, const Flag& flag,
                                        const Present& present) {
  if (!arguments.Has(flag)) return std::nullopt;
  const std::string text = Lower(Trim(arguments.Text(flag)));
  // A sign without a unit is more likely a forgotten unit than a time before 1970.
  if (const auto server_ms = ParseDecimal(text); server_ms && IsDigit(text[0])) return server_ms;

  const auto now_ms = present.Ms();
  if (!now_ms) return Forward(now_ms);
  if (const auto span_ms = ParseSpan(text)) return *now_ms + *span_ms;
  if (const auto server_ms = ParseCalendar(text, *now_ms)) return server_ms;
  return InvalidArgument(
      "--{}: must be a time such as -5m, now, 14:30, 2026-12-25T14:30:05Z or milliseconds since "
      "1970, got {}",
      flag.name, Quoted(arguments.Text(flag)));
}

std::string LocalTime(double server_ms) {
  // Beyond the year 9999.
  if (!(server_ms >= 0 && server_ms < 2.5e14)) return fmt::format("{}", server_ms);
  const auto whole_ms = static_cast<int64_t>(std::ceil(server_ms));
  const std::time_t seconds = whole_ms / 1000;
  std::tm local{};
  localtime_r(&seconds, &local);
  std::array<char, 32> text{};
  std::strftime(text.data(), text.size(), "%F %T", &local);
  return fmt::format("{}.{:03}", text.data(), whole_ms % 1000);
}

}  // namespace curvecast::cli
