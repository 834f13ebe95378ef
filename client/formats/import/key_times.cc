#include "curvecast/client/formats/import/key_times.h"

#include <algorithm>
#include <cmath>
#include <optional>

#include "curvecast/client/formats/text/text.h"

namespace curvecast {
namespace {

// The likeliest first, since a few keys may lie on the frames of several.
constexpr double kUsualRates[] = {24, 25, 30, 60, 1000, 120, 30000.0 / 1001, 24000.0 / 1001};
constexpr double kVideoRates[] = {60000.0 / 1001, 23.976, 29.97, 59.94};
constexpr int kHighestRate = 240;

std::optional<double> RateOf(std::span<const double> seconds, double rounding, bool try_all) {
  const auto fits = [&](double rate) {
    return std::all_of(seconds.begin(), seconds.end(), [&](double time) {
      const double frame = time * rate;
      // Beyond a tenth of a frame, any time would fit.
      return std::abs(frame - std::round(frame)) <= std::min(std::abs(frame) * rounding, 0.1);
    });
  };
  for (const double rate : kUsualRates) {
    if (fits(rate)) return rate;
  }
  if (!try_all) return std::nullopt;
  for (int rate = 2; rate <= kHighestRate; ++rate) {
    if (fits(rate)) return rate;
  }
  for (const double rate : kVideoRates) {
    if (fits(rate)) return rate;
  }
  return std::nullopt;
}

double ByDecimals(double seconds) {
  return ParseDecimal(fmt::format("{}e3", static_cast<float>(seconds))).value_or(1000 * seconds);
}

}  // namespace

std::vector<double> KeyTimesMs(std::span<const double> seconds, double rounding) {
  const std::optional<double> shared = RateOf(seconds, rounding, seconds.size() > 1);
  std::vector<double> times_ms;
  times_ms.reserve(seconds.size());
  for (size_t i = 0; i < seconds.size(); ++i) {
    const auto rate = shared ? shared : RateOf(seconds.subspan(i, 1), rounding, false);
    double time_ms = rate ? 1000 * std::round(seconds[i] * *rate) / *rate : ByDecimals(seconds[i]);
    // Exporters write a jump as two keys a float apart, which must not become one instant.
    if (i > 0 && seconds[i] > seconds[i - 1] && time_ms <= times_ms.back()) {
      const double earlier_ms = ByDecimals(seconds[i - 1]);
      if (earlier_ms < time_ms && (i == 1 || earlier_ms >= times_ms[i - 2])) {
        times_ms.back() = earlier_ms;
      } else {
        time_ms = ByDecimals(seconds[i]);
      }
    }
    const bool rises = i > 0 && seconds[i] >= seconds[i - 1];
    times_ms.push_back(rises ? std::max(time_ms, times_ms.back()) : time_ms);
  }
  return times_ms;
}

}  // namespace curvecast
