#include "curvecast/core/motion/internal/carry.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace curvecast::internal {
namespace {

bool Descends(const Itinerary& itinerary) { return itinerary.to() < itinerary.from(); }

// The last of the new passes, up to `lap`, that runs the way that the old mover is going.
double LapIn(const Pacing& to, double lap, bool returning) {
  lap = std::min(lap, to.passes - 1);
  if (!to.returns || IsReturning(to, lap) == returning) return lap;
  return lap > 0 ? lap - 1 : 0;
}

}  // namespace

Carry::Carry(const Course& was, const Course& is, bool by_ends)
    : was_(&was),
      is_(&is),
      places_(was.way, is.way, by_ends),
      reversed_(Descends(was_->itinerary) != Descends(is_->itinerary)) {}

double Carry::At(double time_ms, double clock_ms) const {
  const Itinerary& was = was_->itinerary;
  const Itinerary& is = is_->itinerary;
  const double mirrored_ms = was.MirroredMs(time_ms);
  const double found_ms = Mirrored(mirrored_ms, clock_ms);
  const bool will_do = found_ms == mirrored_ms && is.MirroredMs(time_ms) == mirrored_ms;
  return will_do ? time_ms : is.RealMs(found_ms);
}

double Carry::Mirrored(double time_ms, double clock_ms) const {
  const Itinerary& was = was_->itinerary;
  const Itinerary& is = is_->itinerary;
  const Pacing& from = was.pacing();
  const Pacing& to = is.pacing();
  if (!(time_ms > was.start_ms())) return time_ms + (is.start_ms() - was.start_ms());
  const Progress progress = was.AtMirrored(time_ms);
  if (progress.done && to.passes <= from.passes) {
    if (HasEnded(to, time_ms)) return time_ms;
    const double length_ms = to.passes * to.pass_ms;
    const double rested_ms = time_ms - (from.start_ms + from.passes * from.pass_ms);
    const double size_ms = std::abs(to.start_ms) + length_ms + std::abs(clock_ms);
    return to.start_ms + length_ms + std::max(rested_ms, size_ms * 0x1p-49);
  }

  const bool returning = IsReturning(from, progress.lap);
  const double played_ms =
      std::clamp(time_ms - from.start_ms - progress.lap * from.pass_ms, 0.0, from.pass_ms);
  const double old_ms = returning ? from.pass_ms - played_ms : played_ms;
  const double place_ms = InPass(old_ms);
  // A ping-pong begins with the half of its first wait that no pass holds.
  if (time_ms < from.start_ms && place_ms == 0) {
    const double share = (time_ms - was.start_ms()) / (from.start_ms - was.start_ms());
    const bool same_wait = from.start_ms == to.start_ms && was.start_ms() == is.start_ms();
    if (same_wait) return time_ms;
    if (to.start_ms > is.start_ms()) return is.start_ms() + (to.start_ms - is.start_ms()) * share;
  }

  const double lap = LapIn(to, progress.lap, returning);
  const double lap_start_ms = to.start_ms + lap * to.pass_ms;
  if (!std::isfinite(lap_start_ms)) return to.start_ms;
  const double size_ms = std::abs(to.start_ms) + (lap + 1) * to.pass_ms + std::abs(clock_ms);
  const double margin_ms = std::min(size_ms * 0x1p-49, to.pass_ms / 2);
  // One at rest has arrived, and fired any marker there, so it must be past the place if it can be.
  const bool at_rest = was.HeldInPass(old_ms).rate == 0 || progress.done;
  const bool runs_on =
      to.returns || lap + 1 >= to.passes ||
      is_->Gap(is.HeldInPass(0).coordinate, is.HeldInPass(to.pass_ms).coordinate) <=
          kRoundingShare * is_->Lap();
  const double in_lap_ms =
      (IsReturning(to, lap) ? to.pass_ms - place_ms : place_ms) + (at_rest ? margin_ms : 0);
  const double found_ms =
      lap_start_ms +
      std::clamp(in_lap_ms, margin_ms, to.pass_ms + (at_rest && runs_on ? margin_ms : -margin_ms));
  const bool will_do = std::abs(found_ms - time_ms) <= 4 * margin_ms + to.pass_ms * kRoundingShare;
  return will_do && is.AtMirrored(time_ms).lap == lap ? time_ms : found_ms;
}

double Carry::InPass(double time_ms) const {
  const Pacing& from = was_->itinerary.pacing();
  const Pacing& to = is_->itinerary.pacing();
  const Progress old = was_->itinerary.HeldInPass(time_ms);
  // A carriage keeps in step with its leader, unless it is being coupled or uncoupled.
  const bool by_leaders = (was_->shift != 0) == (is_->shift != 0);
  const auto shifted = [&](const Course& course, double distance, double sign) {
    if (by_leaders) return distance;
    return Normalize(distance + sign * course.shift, course.way.length(), course.way.closed());
  };
  const double distance = places_.At(shifted(*was_, was_->DistanceOf(old.coordinate), 1));
  const double place = is_->CoordinateAt(shifted(*is_, distance, -1));

  // Where only the speed is new, the same share of the same leg is the answer.
  const double guess_ms = SameShare(from, to, reversed_ ? from.pass_ms - time_ms : time_ms);
  const double guessed = is_->itinerary.HeldInPass(guess_ms).coordinate;
  const bool same_path = &was_->way == &is_->way && by_leaders;
  const bool same_coordinates = same_path && was_->Lap() == is_->Lap();
  const double miss = is_->Gap(guessed, same_coordinates ? old.coordinate : place);
  if (!reversed_ && miss <= kRoundingShare * is_->Lap()) return guess_ms;

  // An ease or a progress track may pass one place many times. It goes on the way that it went.
  const double heading = reversed_ ? -old.rate : old.rate;
  const auto rank = [&](const Visit& visit) {
    const bool passes = visit.enter_ms == visit.leave_ms;
    return std::pair(passes && is_->itinerary.HeldInPass(visit.enter_ms).rate * heading < 0,
                     std::abs(std::clamp(guess_ms, visit.enter_ms, visit.leave_ms) - guess_ms));
  };
  const std::vector<Visit> visits = is_->VisitsTo(place, old.rate == 0);
  const Visit& visit = *std::ranges::min_element(visits, {}, rank);
  if (visit.enter_ms == visit.leave_ms) return visit.enter_ms;
  return visit.enter_ms +
         (visit.leave_ms - visit.enter_ms) * was_->ShareOfWait(time_ms, old.coordinate);
}

}  // namespace curvecast::internal
