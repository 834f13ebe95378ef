#include "curvecast/core/motion/event_schedule.h"

#include <algorithm>
#include <tuple>

#include "curvecast/core/internal/small_code.h"
#include "curvecast/core/internal/stack_vector.h"

namespace curvecast {
namespace {

// Past this many periods from 0, neighbouring laps are only a few doubles apart.
constexpr double kMaxLaps = 0x1p48;

Result<> CheckTimes(std::span<const double> times_ms, double start_ms, double end_ms) {
  for (size_t i = 0; i < times_ms.size(); ++i) {
    if (times_ms[i] >= start_ms && times_ms[i] <= end_ms) continue;
    return InvalidArgument("markers[{}].time_ms: must be from {} to {}, got {}", i, start_ms,
                           end_ms, times_ms[i]);
  }
  return {};
}

// `back(t)` is when a marker at t fires on the way back of a ping-pong, if it does.
template <typename Back>
EventSchedule Schedule(std::span<const double> times_ms, Wrap wrap, double period_ms, Back back) {
  const bool repeats = wrap != Wrap::kClamp && period_ms > 0 && std::isfinite(period_ms);
  std::vector<EventSchedule::Series> series;
  for (int marker = 0; marker < static_cast<int>(times_ms.size()); ++marker) {
    const Firing forward{times_ms[marker], marker};
    series.push_back(repeats ? EventSchedule::Series{forward}
                             : EventSchedule::Series{forward, 0, 0});
    if (!repeats || wrap != Wrap::kPingPong) continue;
    if (const std::optional<double> back_ms = back(forward.time_ms))
      series.push_back({{*back_ms, marker}});
  }
  return {std::move(series), repeats ? period_ms : 1};
}

}  // namespace

EventSchedule::EventSchedule(std::vector<Series> series, double period_ms)
    : series_(std::move(series)), period_ms_(period_ms) {}

Result<EventSchedule> EventSchedule::ForTrack(std::span<const double> times_ms, double start_ms,
                                              double end_ms, Wrap wrap) {
  if (auto ok = CheckTimes(times_ms, start_ms, end_ms); !ok) return Forward(ok);
  const double period_ms = (end_ms - start_ms) * (wrap == Wrap::kPingPong ? 2 : 1);
  return Schedule(times_ms, wrap, period_ms, [&](double time_ms) -> std::optional<double> {
    if (time_ms == start_ms || time_ms == end_ms) return std::nullopt;
    return end_ms + (end_ms - time_ms);
  });
}

Result<EventSchedule> EventSchedule::ForFrames(std::span<const double> times_ms,
                                               const FrameTrack& track) {
  if (auto ok = CheckTimes(times_ms, 0, track.duration_ms()); !ok) return Forward(ok);
  const double period_ms =
      track.wrap() == Wrap::kPingPong ? track.round_trip_ms() : track.duration_ms();
  return Schedule(times_ms, track.wrap(), period_ms,
                  [&](double time_ms) { return track.OnTheWayBack(time_ms); });
}

Result<> EventSchedule::Collect(const TimeWindow& window, size_t most,
                                std::vector<Firing>& out) const {
  return ForEach(window, most, out.size(), [&](const Firing& firing) { out.push_back(firing); });
}

Result<> EventSchedule::ForEach(const TimeWindow& window, size_t most, size_t so_far,
                                const std::function<void(const Firing&)>& visit,
                                Steered steered) const {
  const auto time_of = [&](const Series& series) {
    return steered.backwards ? series.firing.time_ms + series.stay_ms : series.firing.time_ms;
  };
  // Going backwards is going forwards on the mirrored axis.
  const double way = steered.backwards ? -1 : 1;
  const TimeWindow played =
      steered.backwards ? TimeWindow{-window.to_ms, -window.from_ms, window.include_from} : window;
  // Each series' laps that may fall in the window, with one to spare on each side for rounding.
  const auto laps_of = [&](const Series& series) {
    const bool endless = steered.before_start && series.last == HUGE_VAL;
    return std::pair(
        std::max(endless ? -HUGE_VAL : series.first,
                 std::floor((window.from_ms - time_of(series)) / period_ms_) - 1),
        std::min(series.last, std::floor((window.to_ms - time_of(series)) / period_ms_) + 1));
  };
  const auto too_many = [&] {
    return Fail(ErrorCode::kResourceExhausted, "the window holds more than {} events; cut it up",
                most);
  };
  auto certain = static_cast<double>(so_far);
  bool too_far = false;
  for (const Series& series : series_) {
    const auto [first, last] = laps_of(series);
    if (first > last) continue;
    certain += std::max(0.0, last - first - 4);
    too_far = too_far || std::max(-first, last) > kMaxLaps;
  }
  if (certain > static_cast<double>(most)) return too_many();
  if (too_far) return InvalidArgument("the window is more than {:g} laps from the start", kMaxLaps);

  // Sorting by lap as well puts a marker on the end of one lap before one on the start of the next.
  struct Found {
    Firing firing;
    int64_t lap;
    size_t order;
  };
  internal::StackVector<Found, 64> found;
  for (const Series& series : series_) {
    const auto [first, last] = laps_of(series);
    if (first > last) continue;
    for (auto lap = static_cast<int64_t>(first); lap <= static_cast<int64_t>(last); ++lap) {
      const double time_ms = (time_of(series) + static_cast<double>(lap) * period_ms_) * way;
      if (!played.Holds(time_ms) || (lap == -1 && series.leads_to_start)) continue;
      found->push_back(
          {{time_ms, series.firing.marker}, steered.backwards ? -lap : lap, found->size()});
    }
  }
  if (so_far + found->size() > most) return too_many();
  internal::Sort(found->begin(), found->end(), [](const Found& a, const Found& b) {
    return std::tie(a.firing.time_ms, a.lap, a.order) < std::tie(b.firing.time_ms, b.lap, b.order);
  });
  for (const Found& one : *found) visit({one.firing.time_ms * way, one.firing.marker});
  return {};
}

}  // namespace curvecast
