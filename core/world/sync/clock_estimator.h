#pragma once

#include <optional>
#include <vector>

namespace curvecast {

// Server time as a client sees it.
struct ClockReading {
  double server_ms = 0;
  // The true server time is within this of `server_ms`, however lopsided the route. It is at least
  // half the shortest round trip, so the actual error is usually far smaller.
  double error_ms = 0;
};

// The four timestamps of one exchange with the server, in the order in which they are taken.
struct ProbeTimes {
  double local_send_ms = 0;
  double server_receive_ms = 0;
  double server_send_ms = 0;
  double local_receive_ms = 0;
};

// Works out server time from probes, which may travel over any transport. docs/time.md has the
// method. Local times come from the caller's monotonic clock, whose zero does not matter. Not
// thread-safe.
class ClockEstimator {
 public:
  // How many probes it takes to get a reading.
  static constexpr int kProbesToSync = 4;
  // A replica probes this often, after so many back to back at the start of a connection.
  static constexpr int kProbeEveryMs = 250;
  static constexpr int kBurstProbes = 16;
  // The error bound holds while the two clocks' rates differ by no more than this (500 ppm).
  static constexpr double kMaxDrift = 500e-6;
  // A correction makes the reading run faster or slower by this share.
  static constexpr double kSlew = 0.05;
  // A reading that is certainly behind by more than this steps forward. One that is certainly ahead
  // by more runs at half speed.
  static constexpr double kFarOffMs = 500;

  // Takes a probe into account from `local_now_ms` on, which must not be before any time already
  // given to Read. Returns false, and changes nothing, if the timestamps are not finite or cannot
  // have been taken in that order.
  bool Add(const ProbeTimes& probe, double local_now_ms);

  // Nothing before kProbesToSync probes. Never goes back while `local_ms` does not.
  [[nodiscard]] std::optional<ClockReading> Read(double local_ms) const;

  // How much faster the server's clock seems to run than the local one: 50e-6 is 50 ppm.
  [[nodiscard]] double drift() const { return drift_; }

 private:
  // The offset is server time minus local time. No message arrives before it is sent, so a probe
  // shows that the offset was at most `most_ms` when it left, and at least `least_ms` on its
  // return.
  struct Sample {
    double sent_ms;
    double most_ms;
    double returned_ms;
    double least_ms;

    [[nodiscard]] double MostAt(double local_ms, double drift) const {
      return most_ms + drift * (local_ms - sent_ms);
    }
    [[nodiscard]] double LeastAt(double local_ms, double drift) const {
      return least_ms + drift * (local_ms - returned_ms);
    }
  };

  // The tightest limits on the offset at `updated_ms_` for a given drift, and when the probes that
  // set them were taken.
  struct Corridor {
    double least_ms;
    double most_ms;
    double least_taken_ms;
    double most_taken_ms;
  };

  void Narrow(const Sample& sample, double elapsed_ms);
  void ForgetStaleSamples();
  [[nodiscard]] Corridor CorridorFor(double drift) const;
  [[nodiscard]] double QuickTripsPerMs() const;
  [[nodiscard]] double FitDrift() const;
  void Steer(std::optional<ClockReading> shown);

  std::vector<Sample> samples_;
  int probes_to_sync_ = kProbesToSync;
  double drift_ = 0;
  // What the drift is taken to be until the samples say otherwise.
  double expected_drift_ = 0;

  // The local time of the last Add. The members below it hold for that instant.
  double updated_ms_ = 0;
  // The offset is certainly between these.
  double least_ms_ = 0;
  double most_ms_ = 0;
  // The reading, how far it is from the estimate, and how fast it closes that gap.
  double shown_ms_ = 0;
  double correction_ms_ = 0;
  double slew_ = kSlew;
};

}  // namespace curvecast
