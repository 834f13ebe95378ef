#include "curvecast/core/motion/internal/itinerary.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "curvecast/core/math/internal/remainder.h"

namespace curvecast::internal {

Itinerary::Itinerary(ItinerarySpec spec) : spec_(std::move(spec)) {
  pacing_.start_ms = spec_.start_ms;
  if (spec_.wrap != Wrap::kClamp) pacing_.passes = spec_.repeat > 0 ? spec_.repeat : HUGE_VAL;
  pacing_.returns = spec_.wrap == Wrap::kPingPong;
  if (spec_.progress) {
    legs_ = {{0, spec_.progress->duration_ms(), spec_.from, spec_.to}};
    pacing_.pass_ms = legs_[0].duration_ms;
  } else {
    LayOutLegs();
  }
}

void Itinerary::LayOutLegs() {
  const double span = spec_.to - spec_.from;
  std::stable_sort(spec_.halts.begin(), spec_.halts.end(), [&](const auto& a, const auto& b) {
    return span < 0 ? a.coordinate > b.coordinate : a.coordinate < b.coordinate;
  });
  double here = spec_.from;
  double share = 0;
  double waited_ms = 0;
  // Each leg's end is worked out from the totals, so that rounding does not build up.
  const auto add = [&](double to, double end_share) {
    const double end_ms = spec_.travel_ms * end_share + waited_ms;
    if (end_ms > pacing_.pass_ms) {
      if (!legs_.empty()) pacing_.knots.push_back({pacing_.pass_ms, share});
      legs_.push_back({pacing_.pass_ms, end_ms - pacing_.pass_ms, here, to});
      pacing_.pass_ms = end_ms;
    }
    here = to;
    share = end_share;
  };

  for (const ItinerarySpec::Halt& halt : spec_.halts) {
    add(halt.coordinate, span == 0 ? 0 : (halt.coordinate - spec_.from) / span);
    // The wait at a turn is shared by the passes on both sides of it. The very first pass has no
    // such neighbour, and starts late instead.
    const bool at_turn = spec_.wrap == Wrap::kPingPong && (here == spec_.from || here == spec_.to);
    if (at_turn && here == spec_.from) pacing_.start_ms += halt.wait_ms / 2;
    waited_ms += at_turn ? halt.wait_ms / 2 : halt.wait_ms;
    add(here, share);
  }
  add(spec_.to, 1);
  if (legs_.empty()) legs_.push_back({0, 0, spec_.from, spec_.to});
}

Progress Itinerary::InPass(double time_ms) const {
  const auto started = [&](const Leg& leg) { return leg.start_ms <= time_ms; };
  const Leg& leg = *(std::partition_point(legs_.begin() + 1, legs_.end(), started) - 1);
  double share = 0;
  double share_per_ms = 0;
  if (const Track<double>* track = spec_.progress.get()) {
    const double track_ms =
        time_ms < leg.duration_ms ? track->start_ms() + time_ms : track->end_ms();
    share = track->At(track_ms, Wrap::kClamp);
    share_per_ms = track->Rate(track_ms, Wrap::kClamp);
  } else if (leg.duration_ms > 0) {
    const double t =
        time_ms >= pacing_.pass_ms ? 1 : std::min(1.0, (time_ms - leg.start_ms) / leg.duration_ms);
    share = spec_.ease ? Eased(*spec_.ease, t) : t;
    share_per_ms = (spec_.ease ? EaseRate(*spec_.ease, t) : 1) / leg.duration_ms;
  }
  const double span = leg.to - leg.from;
  return {share == 1 ? leg.to : leg.from + span * share, span * share_per_ms};
}

bool Itinerary::Falls(double time_ms, double rate, bool returning) const {
  if (rate != 0) return (rate < 0) != (spec_.to < spec_.from);
  // At rest, the nearest key with another value tells: first on the side that it came from.
  constexpr int kMostKeys = 64;
  const Track<double>& track = *spec_.progress;
  const double track_ms = std::min(track.start_ms() + time_ms, track.end_ms());
  const double share = track.At(track_ms, Wrap::kClamp);
  int64_t here = 0;
  for (auto past = static_cast<int64_t>(track.size()); past - here > 1;) {
    const int64_t middle = (here + past) / 2;
    (track.KeyTimeMs(middle) <= track_ms ? here : past) = middle;
  }
  for (const bool later : {returning, !returning}) {
    for (int64_t step = 0; step < kMostKeys; ++step) {
      const int64_t key = later ? here + 1 + step : here - step;
      if (key < 0 || key >= static_cast<int64_t>(track.size())) break;
      const double other = track.At(track.KeyTimeMs(key), Wrap::kClamp);
      if (other != share) return (other < share) == later;
    }
  }
  return false;
}

Progress Itinerary::At(double time_ms) const {
  const double played_ms = time_ms - pacing_.start_ms;
  const bool waiting = !(played_ms >= 0);
  bool done = !waiting && HasEnded(pacing_, time_ms);
  double lap = 0;
  double in_pass_ms = 0;
  if (!waiting && !done && pacing_.pass_ms > 0 && std::isfinite(played_ms)) {
    in_pass_ms = played_ms < pacing_.pass_ms ? played_ms : Remainder(played_ms, pacing_.pass_ms);
    lap = std::min(std::floor((played_ms - in_pass_ms) / pacing_.pass_ms + 0.5),
                   std::numeric_limits<double>::max());
    done = lap >= pacing_.passes;
  }
  if (done) {
    lap = pacing_.passes - 1;
    in_pass_ms = pacing_.pass_ms;
  }

  const bool returning = IsReturning(pacing_, lap);
  if (returning) in_pass_ms = pacing_.pass_ms - in_pass_ms;
  Progress progress = InPass(in_pass_ms);
  const bool falling = spec_.progress && Falls(in_pass_ms, progress.rate, returning);
  if (Held(progress.coordinate) != progress.coordinate) progress = {Held(progress.coordinate)};
  progress.rate = waiting || done ? 0 : returning ? -progress.rate : progress.rate;
  progress.lap = lap;
  progress.descending = ((spec_.to < spec_.from) != returning) != falling;
  progress.done = done;
  return progress;
}

std::pair<double, double> Itinerary::Reach() const {
  std::pair<double, double> shares(0, 1);
  if (spec_.ease) shares = EaseBounds(*spec_.ease);
  if (spec_.progress) {
    const Box<double> bounds = spec_.progress->Bounds();
    shares = {bounds.min, bounds.max};
  }
  const double span = spec_.to - spec_.from;
  return std::minmax(
      {spec_.from, spec_.to, spec_.from + span * shares.first, spec_.from + span * shares.second});
}

}  // namespace curvecast::internal
