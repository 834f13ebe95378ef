#include "curvecast/core/motion/internal/drive_table.h"

#include <cmath>

#include "curvecast/core/internal/meter.h"

namespace curvecast::internal {

void DriveTable::Add(Motion motion, bool extends) {
  if (extends && knots_.size() > 1) knots_.pop_back();
  if (knots_.empty()) return knots_.push_back({0, motion, 0});
  Knot& last = knots_.back();
  const double mean_speed = (last.motion.speed + motion.speed) / 2;
  const double phase_ms =
      mean_speed != 0 ? (motion.distance - last.motion.distance) / mean_speed : 0;
  last.acceleration = phase_ms > 0 ? (motion.speed - last.motion.speed) / phase_ms : 0;
  if (!extends) Hold(3 * sizeof(Knot));
  duration_ms_ = last.time_ms + phase_ms;
  knots_.push_back({duration_ms_, motion, 0});
}

void DriveTable::Finish(Stages& stages) {
  constexpr size_t kBucketsPerKnot = 4;
  if (stages.Once()) times_.Reserve(knots_.size());
  for (const size_t i : stages.Loop(knots_.size(), 5)) times_.Add(knots_[i].time_ms);
  times_.Finish(stages, kBucketsPerKnot);
}

void DriveTable::PrefetchBucket(double time_ms) const {
  const BucketIndex::View index = times_.view();
  __builtin_prefetch(index.earlier + index.BucketOf(std::min(time_ms, duration_ms_)));
}

void DriveTable::PrefetchPhase(double time_ms) const {
  const BucketIndex::View index = times_.view();
  const size_t knot = index.earlier[index.BucketOf(std::min(time_ms, duration_ms_))];
  __builtin_prefetch(index.knots + knot + 1);
  __builtin_prefetch(&knots_[knot]);
  __builtin_prefetch(&knots_[knot] + 1);
}

double DriveTable::TimeAt(double distance) const {
  const double way = knots_.back().motion.distance < knots_.front().motion.distance ? -1 : 1;
  const auto next = std::partition_point(knots_.begin(), knots_.end(), [&](const Knot& knot) {
    return (distance - knot.motion.distance) * way >= 0;
  });
  if (next == knots_.begin()) return 0;
  const Knot& knot = *(next - 1);
  const double along = distance - knot.motion.distance;
  if (next == knots_.end() || along == 0) return knot.time_ms;
  const double square = knot.motion.speed * knot.motion.speed + 2 * knot.acceleration * along;
  const double mean_speed = (knot.motion.speed + way * std::sqrt(std::max(square, 0.0))) / 2;
  return std::min(knot.time_ms + along / mean_speed, next->time_ms);
}

}  // namespace curvecast::internal
