#pragma once

#include <array>
#include <span>
#include <vector>

#include "curvecast/core/motion/internal/mover_lanes.h"
#include "curvecast/core/motion/internal/placement.h"
#include "curvecast/core/motion/mover.h"

namespace curvecast {

// Where samples go: a column for each of these fields of MoverSample. An empty one is left out.
template <BuiltInPoint T>
struct MoverColumns {
  std::span<T> position;
  std::span<T> velocity;
  std::span<T> direction;
  std::span<double> heading;
  std::span<double> distance;
  std::span<Quaternion> orientation;
  std::span<uint8_t> done;
  std::span<double> travelled = {};

  // ApplyBlend for one row. In 3D, `arc` is the ShortArc from no rotation to the blend's turn.
  void Blend(size_t row, const internal::Fade& blend, const internal::Arc& arc,
             internal::FadeWeight left) const;

  void Put(size_t row, const MoverSample<T>& sample) const {
    if (!position.empty()) position[row] = sample.position;
    if (!velocity.empty()) velocity[row] = sample.velocity;
    if (!direction.empty()) direction[row] = sample.direction;
    if (!heading.empty()) heading[row] = sample.heading;
    if (!distance.empty()) distance[row] = sample.distance;
    if (!orientation.empty()) orientation[row] = sample.orientation;
    if (!done.empty()) done[row] = sample.done ? 1 : 0;
    if (!travelled.empty()) travelled[row] = sample.travelled;
  }
};

// Movers that play by one clock, laid out to be sampled together. Those that go by distance along a
// 2D or 3D spline go through vector code, spline by spline. Immutable: share it freely between
// threads. Sampling allocates nothing.
template <BuiltInPoint T>
class MoverBatch {
 public:
  struct Member {
    // Must outlive the last call of At.
    const Mover<T>* mover;
    size_t row;
  };

  explicit MoverBatch(std::vector<Member> members);

  // In the order that suits the batch.
  [[nodiscard]] std::span<const Member> members() const { return members_; }
  // How many phases At reads: one for each of members(), and then some whose values do not matter.
  [[nodiscard]] size_t phase_count() const { return members_.size() + internal::kPadding; }

  // Puts in each member's row the bits that its Mover::At gives at `clock_ms` plus its phase.
  void At(double clock_ms, std::span<const double> phases_ms, const MoverColumns<T>& out) const;

 private:
  // At most a block of members that share a path, in the order of their sorts of timing.
  struct Run {
    const Path<T>* path;
    size_t first;
    size_t size;
    // Where in the run each sort ends.
    std::array<size_t, 5> ends;
    bool has_offsets;
  };
  // A run on its way through the stages.
  struct Stage;

  // Moves those of `members` that suit runs into them.
  [[gnu::cold]] void TakeRuns(std::vector<Member>& members);
  void PutAlone(size_t member, double time_ms, const MoverColumns<T>& out) const;
  void PutRuns(double clock_ms, std::span<const double> phases_ms,
               const MoverColumns<T>& out) const;
  void Advance(const Run& run, double clock_ms, const double* phases_ms, Stage& stage) const;
  void PutRows(const Run& run, const Stage& stage, const MoverColumns<T>& out) const;
  // Adds what takes a mover's frame: orientations, and side offsets.
  void PutFrames(const Run& run, const Stage& stage, const MoverColumns<T>& out) const;

  // Those in runs come first, in the order of `timings_`.
  std::vector<Member> members_;
  size_t count_in_runs_ = 0;
  internal::MoverTimings timings_;
  std::vector<double> side_offsets_;
  std::vector<Run> runs_;
};

extern template class MoverBatch<double>;
extern template class MoverBatch<Vec2>;
extern template class MoverBatch<Vec3>;
extern template class MoverBatch<Vec4>;

}  // namespace curvecast
