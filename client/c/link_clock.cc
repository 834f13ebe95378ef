#include "curvecast/client/c/link_clock.h"

namespace curvecast::c {

void LinkClock::BeginBurst(double local_ms) {
  burst_left_ = ClockEstimator::kBurstProbes;
  next_probe_ms_ = local_ms;
}

uint64_t LinkClock::Send(double local_ms) {
  ++last_id_;
  sent_[last_id_ % sent_.size()] = {last_id_, local_ms};
  next_probe_ms_ = local_ms + ClockEstimator::kProbeEveryMs;
  return last_id_;
}

void LinkClock::Take(const v1::SyncResponse& answer, double arrived_ms, double now_ms) {
  Sent& sent = sent_[answer.probe_id() % sent_.size()];
  if (sent.id == 0 || sent.id != answer.probe_id()) return;
  sent.id = 0;
  const v1::ProbeResponse& probe = answer.probe();
  if (!estimator_.Add({sent.local_ms, probe.receive_ms(), probe.send_ms(), arrived_ms}, now_ms))
    return;
  relay_error_ms_ = answer.clock_error_ms() > 0 ? answer.clock_error_ms() : 0;
  if (burst_left_ > 1) {
    --burst_left_;
    next_probe_ms_ = now_ms;
  }
}

std::optional<ClockReading> LinkClock::Read(double local_ms) const {
  auto reading = estimator_.Read(local_ms);
  if (reading) reading->error_ms += relay_error_ms_;
  return reading;
}

}  // namespace curvecast::c
