// Finds when an itinerary arrives at its markers.

#include <algorithm>
#include <cmath>
#include <functional>

#include "curvecast/core/internal/meter.h"
#include "curvecast/core/motion/internal/itinerary.h"

namespace curvecast::internal {
namespace {

// Turning points are looked for between this many samples of each leg or key interval. The briefest
// swing of any easing, the last bounce of BOUNCE_IN_OUT, spans more than two.
constexpr int kSamples = 128;

constexpr size_t kMostArrivals = 100'000;
constexpr size_t kMostComparisons = 100'000'000;

// The first time after `before_ms` at which `reached` holds, given that it does at `after_ms`.
template <typename Predicate>
double FirstTime(double before_ms, double after_ms, Predicate reached) {
  Spend(32);
  for (int step = 0; step < 64; ++step) {
    const double middle_ms = before_ms + (after_ms - before_ms) / 2;
    (reached(middle_ms) ? after_ms : before_ms) = middle_ms;
  }
  return after_ms;
}

int Sign(double x) { return static_cast<int>(x > 0) - static_cast<int>(x < 0); }

}  // namespace

std::vector<double> Itinerary::BreaksMs() const {
  std::vector<double> breaks_ms;
  breaks_ms.reserve(legs_.size() + 1);
  for (const Leg& leg : legs_) breaks_ms.push_back(leg.start_ms);
  for (size_t key = 1; spec_.progress && key + 1 < spec_.progress->size(); ++key) {
    breaks_ms.push_back(spec_.progress->KeyTimeMs(key) - spec_.progress->start_ms());
  }
  breaks_ms.push_back(pacing_.pass_ms);
  return breaks_ms;
}

std::vector<Itinerary::Knot> Itinerary::MonotonicPieces() const {
  const std::vector<double> breaks_ms = BreaksMs();
  const bool straight = !spec_.ease && !spec_.progress;
  std::vector<Knot> knots;
  const auto push = [&](const Knot& knot) {
    const size_t n = knots.size();
    const bool runs_on = !straight && n >= 2 &&
                         Sign(knot.coordinate - knots[n - 1].coordinate) ==
                             Sign(knots[n - 1].coordinate - knots[n - 2].coordinate);
    if (runs_on) knots.pop_back();
    knots.push_back(knot);
  };
  const auto add = [&](double time_ms) { push({time_ms, Held(InPass(time_ms).coordinate)}); };
  // A bounce turns on the very end of its leg, which rounding must not make it miss or pass.
  const auto add_turn = [&](double time_ms, const Leg& leg) {
    double coordinate = Held(InPass(time_ms).coordinate);
    for (const double end : {leg.from, leg.to}) {
      if (std::abs(coordinate - end) <= std::abs(leg.to - leg.from) * 1e-9) coordinate = end;
    }
    push({time_ms, coordinate});
  };
  add(0);
  for (size_t i = 1; i < breaks_ms.size(); ++i) {
    Spend(straight ? 1 : kSamples);
    const double start_ms = breaks_ms[i - 1];
    // Just short of the break, where a track may jump.
    const double end_ms = std::nextafter(breaks_ms[i], start_ms);
    double last_ms = start_ms;
    for (int sample = 1; !straight && end_ms > start_ms && sample <= kSamples; ++sample) {
      const double time_ms =
          std::min(end_ms, start_ms + (breaks_ms[i] - start_ms) * sample / kSamples);
      const int before = Sign(InPass(last_ms).rate);
      if (before * Sign(InPass(time_ms).rate) < 0) {
        add_turn(
            FirstTime(last_ms, time_ms, [&](double t) { return Sign(InPass(t).rate) != before; }),
            legs_[spec_.progress ? 0 : i - 1]);
      }
      add(time_ms);
      last_ms = time_ms;
    }
    add(breaks_ms[i]);
  }
  return knots;
}

void Itinerary::AddVisits(std::span<const Knot> knots, double coordinate,
                          std::vector<Visit>& visits) const {
  Spend(1 + knots.size() / 16);
  for (size_t i = 0; i < knots.size(); ++i) {
    const Knot& knot = knots[i];
    const int side = Sign(knot.coordinate - coordinate);
    const int last_side = i > 0 ? Sign(knots[i - 1].coordinate - coordinate) : 0;
    if (side == 0) {
      // Where an overshoot is held, it comes and goes between two knots.
      const auto held = [&](double t) { return Held(InPass(t).coordinate) == coordinate; };
      const double free = InPass(knot.time_ms).coordinate;
      const bool over = Held(free) != free;
      if (i == 0 || last_side != 0) {
        visits.push_back(
            {over && i > 0 ? FirstTime(knots[i - 1].time_ms, knot.time_ms, held) : knot.time_ms,
             0});
      }
      const bool leaves = over && i + 1 < knots.size() && knots[i + 1].coordinate != coordinate;
      visits.back().leave_ms =
          leaves ? FirstTime(knot.time_ms, knots[i + 1].time_ms, std::not_fn(held)) : knot.time_ms;
    } else if (last_side == -side) {
      const Knot& last = knots[i - 1];
      const auto reached = [&](double t) {
        return Sign(InPass(t).coordinate - coordinate) != last_side;
      };
      const double share = (coordinate - last.coordinate) / (knot.coordinate - last.coordinate);
      double time_ms = last.time_ms + (knot.time_ms - last.time_ms) * share;
      if (spec_.ease || spec_.progress) time_ms = FirstTime(last.time_ms, knot.time_ms, reached);
      if (spec_.drive) time_ms = DrivenTo(LegAt(last.time_ms), coordinate);
      visits.push_back({time_ms, time_ms});
    }
  }
}

void Itinerary::AddSeries(int marker, std::span<const Visit> visits,
                          std::vector<EventSchedule::Series>& series) const {
  const double pass_ms = pacing_.pass_ms;
  const bool returns = spec_.wrap == Wrap::kPingPong;
  const double last_forward = returns ? std::floor((pacing_.passes - 1) / 2) : pacing_.passes - 1;
  const bool ends_there = std::any_of(visits.begin(), visits.end(),
                                      [&](const Visit& v) { return v.leave_ms == pass_ms; });
  const auto at_start = std::ranges::find(visits, 0, &Visit::enter_ms);
  for (const Visit& visit : visits) {
    const double wait_ms = visit.leave_ms - visit.enter_ms;
    const bool is_first = visit.enter_ms == 0;
    const bool is_last = visit.leave_ms == pass_ms;
    // Where the pass before has already brought it here, only the very start is an arrival.
    if (is_first && (returns || ends_there)) {
      series.push_back(
          {{spec_.start_ms, marker}, 0, 0, pacing_.start_ms - spec_.start_ms + wait_ms});
    } else {
      const bool runs_on = is_last && !returns && at_start != visits.end();
      const double more_ms = runs_on ? at_start->leave_ms : is_last && returns ? wait_ms : 0;
      series.push_back({{pacing_.start_ms + visit.enter_ms, marker},
                        0,
                        last_forward,
                        wait_ms + more_ms,
                        runs_on});
    }
    if (returns && visit.leave_ms < pass_ms) {
      const double back_ms =
          back_ ? pass_ms + SamePlaceIn(*back_, visit.leave_ms) : 2 * pass_ms - visit.leave_ms;
      series.push_back({{pacing_.start_ms + back_ms, marker},
                        0,
                        std::floor(pacing_.passes / 2) - 1,
                        is_first ? 2 * wait_ms : wait_ms,
                        is_first});
    }
  }
}

Result<EventSchedule> Itinerary::Schedule(std::span<const Sight> sights) const {
  if (sights.empty()) return {};
  const std::vector<Knot> knots = MonotonicPieces();
  std::vector<EventSchedule::Series> series;
  std::vector<Visit> visits;
  for (size_t i = 0; i < sights.size(); ++i) {
    if (series.size() + visits.size() > kMostArrivals || i * knots.size() > kMostComparisons) {
      return InvalidArgument(
          "spline: its markers would be passed too often; the most is {} times a pass",
          kMostArrivals);
    }
    AddVisits(knots, sights[i].coordinate, visits);
    if (i + 1 < sights.size() && sights[i + 1].marker == sights[i].marker) continue;
    AddSeries(sights[i].marker, visits, series);
    visits.clear();
  }
  Hold(series.capacity() * sizeof(series[0]));
  return EventSchedule(std::move(series), period_ms() > 0 ? period_ms() : 1);
}

}  // namespace curvecast::internal
