#include "curvecast/core/world/playback/journey.h"

#include <numeric>

#include "curvecast/core/internal/small_code.h"
#include "curvecast/core/world/assets/canonical_bytes.h"
#include "curvecast/core/world/assets/places.h"

namespace curvecast {
namespace {

// The times between which an act is played.
Box<double> EndsOf(const Act& act) {
  const TimedAsset& asset = *act.asset;
  if (act.ring && act.backing) return {-HUGE_VAL, asset.EndMs()};
  if (act.ring) return {asset.origin_ms(), HUGE_VAL};
  if (asset.EndMs() == HUGE_VAL) return {-HUGE_VAL, HUGE_VAL};
  // A track's keys may lie on either side of the time at which it starts. The sum may round down.
  const double end_ms = std::max(asset.EndMs(), asset.origin_ms());
  return {std::min(asset.origin_ms(), asset.pacing().start_ms),
          end_ms + (std::abs(asset.origin_ms()) + std::abs(end_ms)) * 0x1p-51};
}

Result<double> OriginOf(const Act& first, const v1::Instance& instance) {
  const TimedAsset& asset = *first.asset;
  if (instance.has_from_ms()) return instance.from_ms();
  if (instance.has_start_distance()) return asset.course()->TimeAt(instance.start_distance());
  if (instance.has_start_marker()) {
    const auto distance = DistanceOfMarker(*asset.path(), instance.start_marker());
    if (!distance) return Forward(distance, "start_marker");
    return asset.course()->TimeAt(*distance);
  }
  const double end_ms = EndsOf(first).max;
  return instance.rate() < 0 && end_ms < HUGE_VAL ? end_ms : asset.origin_ms();
}

bool IsSwitch(const v1::InstanceChange& change) {
  return change.has_route() || change.has_spline();
}

}  // namespace

std::vector<int> ChangesInOrder(const v1::Instance& instance) {
  std::vector<int> order(instance.changes_size());
  std::iota(order.begin(), order.end(), 0);
  internal::Sort(order.begin(), order.end(), [&](int a, int b) {
    return std::pair(instance.changes(a).time_ms(), a) <
           std::pair(instance.changes(b).time_ms(), b);
  });
  return order;
}

Journey::Journey(Act first, double origin_ms, const v1::Instance& instance)
    : acts_{std::move(first)},
      reels_{{0, 0}},
      origin_ms_(origin_ms),
      steering_(instance.start_ms(), instance.has_rate() ? instance.rate() : 1, instance.phase_ms(),
                origin_ms, {0, EndsOf(acts_[0])}) {}

Result<Journey> Journey::Create(const Snapshot& content, const Target& target,
                                const v1::Instance& instance, double until_ms) {
  internal::Spend(10 + 2 * instance.changes_size());
  internal::Hold(size_t{400} * instance.changes_size());
  const Switcher switcher(content, target);
  Act first = switcher.First();
  const auto origin_ms = OriginOf(first, instance);
  if (!origin_ms) return Forward(origin_ms);
  Journey journey(std::move(first), *origin_ms, instance);
  for (const int index : ChangesInOrder(instance)) {
    if (instance.changes(index).time_ms() > until_ms) break;
    const auto ok = journey.Apply(instance.changes(index), index, switcher);
    if (!ok) return Fail(ok.error().code, "changes[{}].{}", index, ok.error().message);
  }
  if (until_ms < HUGE_VAL) journey.steering_.RunTo(until_ms);
  journey.last_ramp_ = journey.steering_.ramp();
  journey.steering_.Finish();
  return journey;
}

Result<std::shared_ptr<const Journey>> Journey::Find(const Snapshot& content, const Target& target,
                                                     const v1::Instance& instance) {
  std::string key;
  if (Memo::IsInUse() && std::ranges::any_of(instance.changes(), IsSwitch)) {
    key = "journey " + CanonicalBytes(instance);
    if (const auto kept = content.memo().Find(key))
      return std::static_pointer_cast<const Journey>(kept);
  }
  auto made = Create(content, target, instance);
  if (!made) return Forward(made);
  auto journey = std::make_shared<const Journey>(std::move(*made));
  if (!key.empty()) content.memo().Keep(std::move(key), journey);
  return journey;
}

void Journey::Jump(double time_ms, double travelled) {
  steering_.Jump(time_ms, {reels_.size(), EndsOf(acts_.back())});
  reels_.push_back({acts_.size() - 1, travelled});
}

Result<> Journey::Apply(const v1::InstanceChange& change, int index, const Switcher& switcher) {
  const double played_ms = steering_.RunTo(change.time_ms());
  if (change.has_rate()) steering_.SetRate(change.rate(), change.ramp_ms());
  if (change.has_seek_ms()) Jump(change.seek_ms(), change.travelled_offset());
  if (!IsSwitch(change)) return {};
  auto found = switcher.Switch(change, acts_.back(), played_ms, steering_.ramp().target < 0);
  if (!found) return Forward(found);
  std::optional<Switcher::Taken>& taken = *found;
  if (!taken) return {};
  // Each act holds all the way that came before it.
  constexpr size_t kMostSwitches = 256;
  if (switches_.size() == kMostSwitches) {
    return InvalidArgument("{}: an instance takes at most {} switches; rebase it with keep_ms",
                           change.has_route() ? "route" : "spline", kMostSwitches);
  }
  const Act& left = acts_.back();
  const Act::Cue cue = left.At(played_ms);
  const bool from_ring = left.IsOnRing(played_ms) && !change.has_thrown();
  switches_.push_back(
      {index, taken->thrown, &(from_ring ? *left.ring : *left.asset).course()->way, from_ring});
  const double travelled =
      cue.asset->ReadLooping(cue.time_ms).travelled + cue.travelled + reels_.back().travelled;
  acts_.push_back(std::move(taken->act));
  Jump(taken->time_ms, travelled - acts_.back().asset->Read(taken->time_ms).travelled);
  return {};
}

Act::Cue Journey::CueAt(double clock_ms) const {
  const internal::Steering::State state = steering_.At(clock_ms);
  Act::Cue cue = acts_[reels_[state.reel].act].At(state.played_ms);
  cue.travelled += reels_[state.reel].travelled;
  return cue;
}

bool Journey::IsOnRing(double clock_ms) const {
  const internal::Steering::State state = steering_.At(clock_ms);
  return acts_[reels_[state.reel].act].IsOnRing(state.played_ms);
}

Reading Journey::Read(double clock_ms) const {
  const internal::Steering::State state = steering_.At(clock_ms);
  const Reel& reel = reels_[state.reel];
  const Act::Cue cue = acts_[reel.act].At(state.played_ms);
  Reading reading = cue.asset->ReadLooping(cue.time_ms);
  // Adding zero turns each -0 into 0.
  reading.velocity = reading.velocity * state.rate + Vec4{};
  reading.push = reading.push * std::max(state.set_rate, 0.0) + Vec4{};
  reading.travelled += cue.travelled + reel.travelled;
  if (state.set_rate < 0) reading.done = state.rate == 0 && state.started;
  return reading;
}

Result<> Journey::ForEachMarker(
    const TimeWindow& window, size_t most, size_t so_far,
    internal::FunctionRef<void(const std::string& name, double clock_ms)> visit) const {
  return steering_.ForEachSweep(window, [&](const internal::Steering::Sweep& sweep) -> Result<> {
    const Act& act = acts_[reels_[sweep.reel].act];
    for (const bool after_handover : {sweep.backwards, !sweep.backwards}) {
      TimeWindow part = sweep.window;
      if (after_handover ? part.to_ms <= act.handover_ms : part.from_ms > act.handover_ms) continue;
      if (after_handover) {
        part.from_ms = std::max(part.from_ms, act.handover_ms);
      } else {
        part.to_ms = std::min(part.to_ms, act.handover_ms);
      }
      const bool on_ring = act.ring && after_handover != act.backing;
      if (on_ring) {
        part.from_ms = (part.from_ms - act.handover_ms) + act.ring_ms;
        part.to_ms = (part.to_ms - act.handover_ms) + act.ring_ms;
      }
      const Markers& markers = (on_ring ? *act.ring : *act.asset).markers();
      const auto pass = [&](const Firing& firing) {
        const double ahead_ms = on_ring ? act.handover_ms - act.ring_ms : 0;
        visit(markers.names[firing.marker], sweep.clock_ms(firing.time_ms + ahead_ms));
        ++so_far;
      };
      internal::Spend(1 + markers.names.size());
      auto ok =
          markers.schedule.ForEach(part, most, so_far, std::ref(pass), {sweep.backwards, true});
      if (!ok) return ok;
    }
    return {};
  });
}

}  // namespace curvecast
