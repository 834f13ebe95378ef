#include "curvecast/client/formats/import/csv/keyframe_times.h"

#include <algorithm>
#include <cmath>

#include "curvecast/client/formats/table/column_words.h"
#include "curvecast/client/formats/table/table_number.h"
#include "curvecast/client/formats/text/text.h"
#include "curvecast/core/world/assets/name.h"

namespace curvecast {
namespace {

// A flag that was given for the seconds in other files is no frame rate.
bool HasFrameRate(const ImportOptions& options) {
  return options.time_unit && options.time_unit->ms == 1000 && options.time_unit->per != 1;
}

Result<TimeUnit> ChooseUnit(const Table& table, const TimeColumn& time,
                            const ImportOptions& options) {
  if (time.unit) return *time.unit;
  const std::string place = fmt::format(
      "line {}: {}", table.header().empty() ? table.rows()[0].line : table.header_line(),
      table.ColumnLabel(time.column));
  if (time.counts_frames && !HasFrameRate(options)) {
    return InvalidArgument("{}: counts frames at an unknown rate; give it as in --time-unit=30fps",
                           place);
  }
  if (options.time_unit) return *options.time_unit;
  return InvalidArgument(
      "{}: could be in seconds or milliseconds; use --time-unit=s or --time-unit=ms, or name the "
      "column time_s or time_ms",
      place);
}

double InMilliseconds(double time, TimeUnit unit) {
  const double time_ms = time * unit.ms / unit.per;
  if (unit.per != 1 || unit.ms == 1) return time_ms;
  // 1.1 s is 1100 ms, and not the 1100.0000000000002 that the product gives.
  return ParseDecimal(fmt::format("{:.15g}", time_ms)).value_or(time_ms);
}

// `is_in_hours` says that two parts are hours and minutes, and not minutes and seconds.
Result<double> ClockMilliseconds(const ClockReading& reading, bool is_in_hours,
                                 const ImportOptions& options) {
  const std::vector<double>& parts = reading.parts;
  double seconds = 0;
  for (size_t i = 0; i < std::min<size_t>(parts.size(), 3); ++i) {
    if (i > 0 && parts[i] >= 60) return InvalidArgument("minutes and seconds must be under 60");
    seconds = 60 * seconds + parts[i];
  }
  if (is_in_hours && parts.size() == 2) seconds *= 60;
  const double sign = reading.is_negative ? -1 : 1;
  if (parts.size() < 4) return InMilliseconds(sign * seconds, {1000, 1});
  if (!HasFrameRate(options)) {
    return InvalidArgument("a timecode needs its frame rate, as in --time-unit=30fps");
  }
  // At 29.97 frames a second, a timecode counts to 30.
  const double frames_of_second = std::round(options.time_unit->per);
  if (parts[3] >= frames_of_second) {
    return InvalidArgument("frames must be under {}", frames_of_second);
  }
  return InMilliseconds(sign * (seconds * frames_of_second + parts[3]), *options.time_unit);
}

bool SaysHoursAndMinutes(const Table& table, size_t column) {
  if (column >= table.header().size()) return false;
  const std::vector<std::string> words = WordsOf(table.header()[column]);
  const auto has = [&](std::string_view list) {
    return std::any_of(words.begin(), words.end(),
                       [&](const std::string& word) { return IsIn(list, word); });
  };
  return has(" h hh ") && !has(" s ss sec ");
}

}  // namespace

Result<std::vector<double>> ReadKeyframeTimes(const Table& table, const TimeColumn& time,
                                              const ImportOptions& options) {
  const size_t column = time.column;
  const bool is_in_hours = SaysHoursAndMinutes(table, column);
  const bool has_readings = std::any_of(
      table.rows().begin(), table.rows().end(),
      [&](const TableRow& row) { return ParseClockReading(row.cells[column]).has_value(); });
  // Among readings such as 1:30, a plain 45 is the last part alone.
  const Result<TimeUnit> unit = has_readings ? TimeUnit{is_in_hours ? 60'000.0 : 1000.0, 1}
                                             : ChooseUnit(table, time, options);

  std::vector<double> times_ms;
  for (const TableRow& row : table.rows()) {
    const std::string& cell = row.cells[column];
    const auto refuse = [&](std::string_view rule) {
      return InvalidArgument("line {}: {}: {}, got {}", row.line, table.ColumnLabel(column), rule,
                             Quoted(cell));
    };
    double time_ms = 0;
    if (const std::optional<ClockReading> reading = ParseClockReading(cell)) {
      const Result<double> read = ClockMilliseconds(*reading, is_in_hours, options);
      if (!read) return refuse(read.error().message);
      time_ms = *read;
    } else {
      if (cell.ends_with('%')) return refuse("must be a time, and not a share of one");
      const std::optional<TimeUnit> own = ParseTimeUnit(SplitUnit(cell).unit);
      const Result<double> number =
          own ? table.NumberBeforeUnit(row, column) : table.Number(row, column);
      if (!number) return Forward(number);
      if (!own && !unit) return Forward(unit);
      time_ms = InMilliseconds(*number, own ? *own : *unit);
    }
    if (!std::isfinite(time_ms)) return refuse("is too large");
    if (!times_ms.empty() && time_ms < times_ms.back()) {
      return refuse("must not be before the time above it; sort the rows by time");
    }
    times_ms.push_back(time_ms);
  }
  return times_ms;
}

}  // namespace curvecast
