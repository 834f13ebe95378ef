#include "curvecast/core/world/playback/restating.h"

#include "curvecast/core/motion/internal/carry.h"
#include "curvecast/core/motion/internal/joining.h"

namespace curvecast {
namespace {

// The time of `is` at which it is where `was` is at `time_ms`. Two paths that end in one switch may
// differ in how much of the way before it they hold.
double CarriedMs(const TimedAsset& was, const TimedAsset& is, bool has_switched, double time_ms,
                 double clock_ms) {
  if (&was == &is) return time_ms;
  if (was.course() == nullptr) return CarryOver(was.pacing(), is.pacing(), time_ms);
  const internal::Itinerary& old = was.course()->itinerary;
  const internal::Itinerary& now = is.course()->itinerary;
  const double periods = PeriodsBeforeStart(old, time_ms);
  const double found_ms = internal::Carry(*was.course(), *is.course(), has_switched)
                              .At(time_ms + periods * old.period_ms(), clock_ms);
  return now.EndMs() < HUGE_VAL ? found_ms : found_ms - periods * now.period_ms();
}

// `travelled` as it would be for a mover that had made it all on its own path, across an edit of
// that. So cars that have switched keep their rank among those that have not.
double CarriedTravel(const internal::Course& was, const internal::Course& is, double travelled) {
  if (&was.way == &is.way || !(was.way.length() > 0)) return travelled;
  const double laps = std::floor(travelled / was.way.length());
  const double rest = std::clamp(travelled - laps * was.way.length(), 0.0, was.way.length());
  const double place =
      internal::PlaceMap(was.way, is.way).At(was.layout.reverse ? was.way.length() - rest : rest);
  return laps * is.way.length() + (was.layout.reverse ? is.way.length() - place : place);
}

// Rewrites the past of an instance.
class Restater {
 public:
  // `old` is the instance's journey, up to `clock_ms`.
  Restater(const v1::Instance& instance, const Journey& old, FoundTarget is, double clock_ms)
      : instance_(instance), old_(old), switcher_(is.content, is.target), clock_ms_(clock_ms) {}

  // The last switch that needs none before it, since the mover has reached its ring. -1 if none.
  [[nodiscard]] int LastArrival() const {
    const auto& switches = old_.switches();
    for (int i = static_cast<int>(switches.size()) - 1; i >= 0; --i) {
      const bool is_last = i + 1 == static_cast<int>(switches.size());
      if (switches[i].thrown.arrived() ||
          (is_last ? old_.IsOnRing(clock_ms_) : switches[i + 1].from_ring))
        return i;
    }
    return -1;
  }

  // The switches before `arrival` are dropped. With `folds`, so are the rates and the seeks.
  Result<v1::Instance> Restate(int arrival, bool folds) {
    v1::Instance restated = instance_;
    restated.clear_changes();
    restated.set_from_ms(old_.origin_ms());
    act_ = switcher_.First();
    const std::vector<int> order = ChangesInOrder(instance_);
    const auto future = std::ranges::partition_point(
        order, [&](int i) { return instance_.changes(i).time_ms() <= clock_ms_; });
    // The last seek still serves a window of events that began before this instant.
    int last_seek = -1;
    for (const int i : std::span(order.begin(), future)) {
      if (instance_.changes(i).has_seek_ms()) last_seek = i;
    }
    int next_switch = 0;
    for (const int i : std::span(order.begin(), future)) {
      const v1::InstanceChange& change = instance_.changes(i);
      if (!folds && (change.has_rate() || i == last_seek)) *restated.add_changes() = change;
      if (next_switch == std::ssize(old_.switches()) || old_.switches()[next_switch].change != i)
        continue;
      if (const int index = next_switch++; index >= arrival) {
        if (auto ok = Pin(index, index == arrival, *restated.add_changes() = change); !ok)
          return Forward(ok, fmt::format("changes[{}]", i));
      }
    }
    AddPresent(folds, restated);
    for (const int i : std::span(future, order.end()))
      *restated.add_changes() = instance_.changes(i);
    return restated;
  }

 private:
  Result<> Pin(int index, bool arrived, v1::InstanceChange& change) {
    const Journey::Switch& taken = old_.switches()[index];
    v1::SwitchPlace& thrown = *change.mutable_thrown() = taken.thrown;
    thrown.set_arrived(arrived);
    thrown.set_distance(internal::PlaceMap(*taken.from, act_.asset->course()->way, index > 0)
                            .At(taken.thrown.distance()));
    auto found = switcher_.Switch(change, act_, act_.asset->origin_ms(), thrown.backing());
    if (!found) return Forward(found);
    if (std::optional<Switcher::Taken>& again = *found) act_ = std::move(again->act);
    return {};
  }

  void AddPresent(bool folds, v1::Instance& restated) const {
    const auto add = [&]() -> v1::InstanceChange& {
      v1::InstanceChange& change = *restated.add_changes();
      change.set_time_ms(clock_ms_);
      return change;
    };
    const Act::Cue cue = old_.CueAt(clock_ms_);
    v1::InstanceChange& seek = add();
    const bool has_switched = !old_.switches().empty();
    seek.set_seek_ms(CarriedMs(*cue.asset, *act_.asset, has_switched, cue.time_ms, clock_ms_));
    seek.set_travelled_offset(cue.travelled);
    if (has_switched) {
      const double travelled =
          CarriedTravel(*old_.first().course(), *switcher_.First().asset->course(),
                        old_.Read(clock_ms_).travelled);
      seek.set_travelled_offset(travelled - act_.asset->ReadLooping(seek.seek_ms()).travelled);
    }
    if (!folds) return;
    // Until then it stands still, and so fires nothing.
    restated.set_rate(0);
    restated.clear_phase_ms();
    const auto [rate, target, left_ms] = old_.last_ramp();
    add().set_rate(rate);
    if (left_ms == 0) return;
    v1::InstanceChange& ramp = add();
    ramp.set_rate(target);
    ramp.set_ramp_ms(left_ms);
  }

  const v1::Instance& instance_;
  const Journey& old_;
  Switcher switcher_;
  double clock_ms_;
  // What the restated instance plays after the switches so far.
  Act act_;
};

}  // namespace

Result<v1::Instance> Restated(const v1::Instance& instance, FoundTarget was, FoundTarget is,
                              double clock_ms) {
  if (clock_ms < instance.start_ms()) return instance;
  const auto old = Journey::Create(was.content, was.target, instance, clock_ms);
  if (!old) return Forward(old);
  Restater restater(instance, *old, is, clock_ms);
  return restater.Restate(restater.LastArrival(), /*folds=*/false);
}

Result<v1::Instance> Folded(const v1::Instance& instance, FoundTarget found, double clock_ms) {
  const auto is_past = [&](const v1::InstanceChange& change) {
    return change.time_ms() <= clock_ms;
  };
  if (clock_ms < instance.start_ms() || std::ranges::none_of(instance.changes(), is_past))
    return instance;
  const auto old = Journey::Create(found.content, found.target, instance, clock_ms);
  if (!old) return Forward(old);
  Restater restater(instance, *old, found, clock_ms);
  const int arrival = restater.LastArrival();
  // The last two switches are enough, unless the mover or its carriage is still further back.
  if (const int recent = static_cast<int>(old->switches().size()) - 2;
      recent > std::max(arrival, 0)) {
    auto folded = restater.Restate(recent, /*folds=*/true);
    const auto again = folded.and_then([&](const v1::Instance& shorter) {
      return Journey::Create(found.content, found.target, shorter, clock_ms);
    });
    const Reading was = old->Read(clock_ms);
    const double slack = internal::MeetingTolerance(
        was.position, old->CueAt(clock_ms).asset->course()->way.length());
    const auto left_ms = [&](const Journey& journey) {
      const Act::Cue cue = journey.CueAt(clock_ms);
      return cue.time_ms - cue.asset->course()->TimeAt(cue.asset->course()->way.length());
    };
    if (again && Length(again->Read(clock_ms).position - was.position) <= slack &&
        std::abs(left_ms(*again) - left_ms(*old)) <= 1e-3 * (1 + std::abs(left_ms(*old))) &&
        Length(again->Read(clock_ms).velocity - was.velocity) <= 1e-3 * Length(was.velocity))
      return folded;
  }
  return restater.Restate(arrival, /*folds=*/true);
}

}  // namespace curvecast
