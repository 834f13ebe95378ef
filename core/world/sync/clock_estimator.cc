#include "curvecast/core/world/sync/clock_estimator.h"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <limits>
#include <utility>

namespace curvecast {
namespace {

// Long enough to measure drift, and short enough for an oscillator's rate to stay the same.
constexpr double kWindowMs = 128'000;
constexpr ptrdiff_t kMaxSamples = 512;
// This many slow probes in a row mean a longer route, rather than a passing queue.
constexpr ptrdiff_t kProbesOfNewRoute = 64;
// The standard deviation of the drift between two ordinary crystals.
constexpr double kUsualDrift = 50e-6;
// A few ulp of a time counted from the Unix epoch.
constexpr double kRoundingMs = 0.002;
constexpr double kHalfSpeed = 0.5;

double NthSmallest(std::vector<double> values, size_t n) {
  std::nth_element(values.begin(), values.begin() + static_cast<ptrdiff_t>(n), values.end());
  return values[n];
}

bool IsPossible(const ProbeTimes& probe, double local_now_ms) {
  const double away_ms = probe.local_receive_ms - probe.local_send_ms;
  const double held_ms = probe.server_send_ms - probe.server_receive_ms;
  // A timestamp that is not finite spoils this sum, or fails a comparison.
  return std::isfinite(away_ms + local_now_ms) && probe.local_receive_ms <= local_now_ms &&
         held_ms >= 0 && held_ms <= away_ms * (1 + ClockEstimator::kMaxDrift) + kRoundingMs;
}

}  // namespace

bool ClockEstimator::Add(const ProbeTimes& probe, double local_now_ms) {
  if (!IsPossible(probe, local_now_ms)) return false;
  if (!samples_.empty() && local_now_ms < updated_ms_) return false;

  const std::optional<ClockReading> shown = Read(local_now_ms);
  const double elapsed_ms = local_now_ms - updated_ms_;
  updated_ms_ = local_now_ms;
  Narrow({.sent_ms = probe.local_send_ms,
          .most_ms = probe.server_receive_ms - probe.local_send_ms + kRoundingMs,
          .returned_ms = probe.local_receive_ms,
          .least_ms = probe.server_send_ms - probe.local_receive_ms - kRoundingMs},
         elapsed_ms);
  ForgetStaleSamples();
  drift_ = FitDrift();
  Steer(shown);
  if (probes_to_sync_ > 0) --probes_to_sync_;
  return true;
}

std::optional<ClockReading> ClockEstimator::Read(double local_ms) const {
  if (probes_to_sync_ > 0) return std::nullopt;
  const double elapsed_ms = local_ms - updated_ms_;
  const double rate = 1 + drift_;
  // Each of the two lines rises even after rounding, so whichever is taken does too.
  const double corrected_ms = elapsed_ms * rate + correction_ms_;
  const double advance_ms = correction_ms_ >= 0
                                ? std::min(elapsed_ms * (rate + slew_), corrected_ms)
                                : std::max(elapsed_ms * (rate - slew_), corrected_ms);
  const double server_ms = shown_ms_ + advance_ms;
  const double offset_ms = server_ms - local_ms;
  const double error_ms = std::max(offset_ms - least_ms_, most_ms_ - offset_ms);
  return ClockReading{server_ms, error_ms + kMaxDrift * std::abs(elapsed_ms)};
}

// Adds the sample, and tightens the certain limits with it.
void ClockEstimator::Narrow(const Sample& sample, double elapsed_ms) {
  const double new_least_ms = sample.LeastAt(updated_ms_, -kMaxDrift);
  const double new_most_ms = sample.MostAt(updated_ms_, kMaxDrift);
  least_ms_ = std::max(least_ms_ - kMaxDrift * elapsed_ms, new_least_ms);
  most_ms_ = std::min(most_ms_ + kMaxDrift * elapsed_ms, new_most_ms);
  // No delay can make probes contradict each other: one of the two clocks has jumped.
  if (samples_.empty() || least_ms_ > most_ms_) {
    samples_.clear();
    least_ms_ = new_least_ms;
    most_ms_ = std::max(new_least_ms, new_most_ms);
  }
  samples_.push_back(sample);
}

void ClockEstimator::ForgetStaleSamples() {
  const auto is_fresh = [&](const Sample& s) { return updated_ms_ - s.returned_ms <= kWindowMs; };
  const auto oldest_allowed = samples_.end() - std::min(std::ssize(samples_), kMaxSamples);
  samples_.erase(samples_.begin(), std::find_if(oldest_allowed, samples_.end() - 1, is_fresh));
  if (std::ssize(samples_) < 2 * kProbesOfNewRoute) return;

  // The quick probes of a route that is gone would outvote the new ones for the whole window.
  std::vector<double> trips_ms;
  trips_ms.reserve(samples_.size());
  for (const Sample& sample : samples_) trips_ms.push_back(sample.most_ms - sample.least_ms);
  const auto recent = trips_ms.end() - kProbesOfNewRoute;
  const double quickest_recent_ms = *std::min_element(recent, trips_ms.end());
  trips_ms.erase(recent, trips_ms.end());
  if (quickest_recent_ms > NthSmallest(trips_ms, trips_ms.size() / 2)) {
    // The run may begin with a few slow probes of the old route, so only its later half is kept.
    samples_.erase(samples_.begin(), samples_.end() - kProbesOfNewRoute / 2);
    expected_drift_ = drift_;
  }
}

ClockEstimator::Corridor ClockEstimator::CorridorFor(double drift) const {
  constexpr double kInfinity = std::numeric_limits<double>::infinity();
  Corridor corridor{-kInfinity, kInfinity, 0, 0};
  for (const Sample& sample : samples_) {
    if (const double least_ms = sample.LeastAt(updated_ms_, drift); least_ms > corridor.least_ms) {
      corridor.least_ms = least_ms;
      corridor.least_taken_ms = sample.returned_ms;
    }
    if (const double most_ms = sample.MostAt(updated_ms_, drift); most_ms < corridor.most_ms) {
      corridor.most_ms = most_ms;
      corridor.most_taken_ms = sample.sent_ms;
    }
  }
  return corridor;
}

// How densely one direction's delays crowd just above the lowest. Slow probes play no part in it.
double ClockEstimator::QuickTripsPerMs() const {
  constexpr size_t kQuickTrips = 16;
  const Corridor corridor = CorridorFor(drift_);
  std::vector<double> excess_ms;
  excess_ms.reserve(2 * samples_.size());
  for (const Sample& sample : samples_) {
    excess_ms.push_back(sample.MostAt(updated_ms_, drift_) - corridor.most_ms);
    excess_ms.push_back(corridor.least_ms - sample.LeastAt(updated_ms_, drift_));
  }
  const size_t count = std::min(kQuickTrips, samples_.size());
  return static_cast<double>(count) / 2 / (NthSmallest(std::move(excess_ms), count) + kRoundingMs);
}

// A wrong drift tilts the corridor against the probes and so narrows it. The log-likelihood of a
// drift is the corridor's width times the density of quick trips. On its own that chases noise
// until the window is long, so a normal prior is added. The sum is concave: bisect on its
// derivative.
double ClockEstimator::FitDrift() const {
  constexpr int kHalvings = 16;  // To 0.02 ppm.
  const double density = QuickTripsPerMs();
  double low = -kMaxDrift;
  double high = kMaxDrift;
  for (int i = 0; i < kHalvings; ++i) {
    const double drift = (low + high) / 2;
    const Corridor corridor = CorridorFor(drift);
    const double evidence = density * (corridor.least_taken_ms - corridor.most_taken_ms);
    const double prior = (drift - expected_drift_) / (kUsualDrift * kUsualDrift);
    (evidence > prior ? low : high) = drift;
  }
  return (low + high) / 2;
}

// Sets the course from the reading that is `shown` now to the middle of the corridor.
void ClockEstimator::Steer(std::optional<ClockReading> shown) {
  const Corridor corridor = CorridorFor(drift_);
  const double middle_ms = (corridor.least_ms + corridor.most_ms) / 2;
  const double estimate_ms = updated_ms_ + std::clamp(middle_ms, least_ms_, most_ms_);
  const bool steps = !shown || shown->server_ms < updated_ms_ + least_ms_ - kFarOffMs;
  shown_ms_ = steps ? estimate_ms : shown->server_ms;
  correction_ms_ = estimate_ms - shown_ms_;
  slew_ = shown_ms_ > updated_ms_ + most_ms_ + kFarOffMs ? kHalfSpeed : kSlew;
}

}  // namespace curvecast
