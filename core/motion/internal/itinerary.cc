#include "curvecast/core/motion/internal/itinerary.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "curvecast/core/math/internal/quick_search.h"
#include "curvecast/core/math/internal/remainder.h"

namespace curvecast::internal {

Itinerary::Itinerary(ItinerarySpec spec) : spec_(std::move(spec)) {
  pacing_.start_ms = spec_.start_ms;
  if (spec_.wrap != Wrap::kClamp) pacing_.passes = spec_.repeat > 0 ? spec_.repeat : HUGE_VAL;
  pacing_.returns = spec_.wrap == Wrap::kPingPong;
  if (spec_.drive) spec_.travel_ms = spec_.drive->duration_ms();
  if (spec_.drive_back && spec_.travel_ms > 0) {
    ItinerarySpec back = spec_;
    std::swap(back.from, back.to);
    back.drive = std::exchange(back.drive_back, nullptr);
    back_ = std::make_shared<Itinerary>(std::move(back));
  }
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
      legs_.push_back(
          {pacing_.pass_ms, end_ms - pacing_.pass_ms, here, to, spec_.travel_ms * share});
      pacing_.pass_ms = end_ms;
    }
    here = to;
    share = end_share;
  };

  for (const ItinerarySpec::Halt& halt : spec_.halts) {
    const bool drives = spec_.drive && spec_.travel_ms > 0;
    add(halt.coordinate, drives      ? spec_.drive->TimeAt(halt.coordinate) / spec_.travel_ms
                         : span == 0 ? 0
                                     : (halt.coordinate - spec_.from) / span);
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

const Itinerary::Leg& Itinerary::LegAt(double time_ms) const {
  return *LastAtOrBefore(std::span(legs_), &Leg::start_ms, time_ms);
}

Progress Itinerary::InPass(double time_ms) const {
  const Leg& leg = LegAt(time_ms);
  if (spec_.drive && leg.from != leg.to) {
    const double driven_ms =
        time_ms < pacing_.pass_ms ? leg.travelled_ms + (time_ms - leg.start_ms) : HUGE_VAL;
    const auto [distance, speed] = spec_.drive->At(driven_ms);
    return {std::clamp(distance, std::min(leg.from, leg.to), std::max(leg.from, leg.to)), speed};
  }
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

Progress Itinerary::AtMirrored(double mirrored_ms) const {
  const double played_ms = mirrored_ms - pacing_.start_ms;
  const bool waiting = !(played_ms >= 0);
  bool done = !waiting && HasEnded(pacing_, mirrored_ms);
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

double Itinerary::period_ms() const {
  if (back_) return pacing_.pass_ms + back_->pacing_.pass_ms;
  return pacing_.pass_ms * (pacing_.returns ? 2 : 1);
}

double Itinerary::EndMs() const {
  if (!std::isfinite(pacing_.passes)) return HUGE_VAL;
  const double ways_back = back_ ? std::floor(pacing_.passes / 2) : 0;
  return pacing_.start_ms + ((pacing_.passes - ways_back) * pacing_.pass_ms +
                             (back_ ? ways_back * back_->pacing_.pass_ms : 0));
}

Progress Itinerary::AtWithOwnWayBack(double time_ms) const {
  const double played_ms = time_ms - pacing_.start_ms;
  if (!(played_ms > 0 && played_ms < HUGE_VAL)) return AtMirrored(time_ms);
  if (time_ms >= EndMs()) return AtMirrored(HUGE_VAL);
  const double in_round_ms = Remainder(played_ms, period_ms());
  const bool returning = in_round_ms >= pacing_.pass_ms;
  const double rounds = std::min(std::floor((played_ms - in_round_ms) / period_ms() + 0.5), 1e300);
  const double lap = 2 * rounds + (returning ? 1 : 0);
  if (lap >= pacing_.passes) return AtMirrored(HUGE_VAL);
  Progress progress =
      returning ? back_->InPass(in_round_ms - pacing_.pass_ms) : InPass(in_round_ms);
  progress.lap = lap;
  progress.descending = (spec_.to < spec_.from) != returning;
  return progress;
}

double Itinerary::DrivenTo(const Leg& leg, double coordinate) const {
  return leg.start_ms +
         std::clamp(spec_.drive->TimeAt(coordinate) - leg.travelled_ms, 0.0, leg.duration_ms);
}

double Itinerary::SamePlaceIn(const Itinerary& other, double time_ms) const {
  if (time_ms <= 0) return other.pacing_.pass_ms;
  if (time_ms >= pacing_.pass_ms) return 0;
  const Leg& leg = LegAt(time_ms);
  const size_t last = other.legs_.size() - 1;
  const Leg& twin = other.legs_[last - std::min<size_t>(&leg - legs_.data(), last)];
  if (leg.from != leg.to) return other.DrivenTo(twin, InPass(time_ms).coordinate);
  return twin.start_ms + twin.duration_ms * (1 - (time_ms - leg.start_ms) / leg.duration_ms);
}

double Itinerary::MirroredMs(double time_ms) const {
  const double played_ms = time_ms - pacing_.start_ms;
  if (!back_ || !(played_ms > pacing_.pass_ms)) return time_ms;
  if (time_ms >= EndMs()) {
    const double length_ms = pacing_.passes * pacing_.pass_ms;
    return pacing_.start_ms + length_ms * (1 + 0x1p-49) + (time_ms - EndMs());
  }
  const double in_round_ms = Remainder(played_ms, period_ms());
  const double rounds = std::floor((played_ms - in_round_ms) / period_ms() + 0.5);
  const double back_ms = in_round_ms - pacing_.pass_ms;
  return pacing_.start_ms + 2 * pacing_.pass_ms * rounds +
         (back_ms < 0 ? in_round_ms : 2 * pacing_.pass_ms - back_->SamePlaceIn(*this, back_ms));
}

double Itinerary::RealMs(double mirrored_ms) const {
  const double played_ms = mirrored_ms - pacing_.start_ms;
  if (!back_ || !(played_ms > pacing_.pass_ms)) return mirrored_ms;
  if (HasEnded(pacing_, mirrored_ms))
    return EndMs() + (played_ms - pacing_.passes * pacing_.pass_ms);
  const double round_ms = 2 * pacing_.pass_ms;
  const double in_round_ms = Remainder(played_ms, round_ms);
  const double rounds = std::floor((played_ms - in_round_ms) / round_ms + 0.5);
  return pacing_.start_ms + period_ms() * rounds +
         (in_round_ms < pacing_.pass_ms
              ? in_round_ms
              : pacing_.pass_ms + SamePlaceIn(*back_, round_ms - in_round_ms));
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
