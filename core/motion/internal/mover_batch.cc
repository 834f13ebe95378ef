#include "curvecast/core/motion/internal/mover_batch.h"

#include <algorithm>
#include <cmath>
#include <unordered_map>

#include "curvecast/core/internal/parts.h"
#include "curvecast/core/math/internal/remainder.h"

namespace curvecast {
namespace {

using internal::ArcTable;
using internal::Itinerary;
using internal::kBlockSize;
using internal::kPadding;
using internal::Parts;
using internal::SteadyBlock;
using internal::SteadyTimings;

// Per second, in a forward pass, rounded as Mover::At does.
double SpeedOf(const Itinerary& itinerary) {
  return (itinerary.to() - itinerary.from()) * (1 / itinerary.pacing().pass_ms) * 1000;
}

template <BuiltInPoint T>
bool SuitsRuns(const Mover<T>& mover) {
  return Parts::KeepsToSpline(mover) && !Parts::Terms(mover.path().spline()).empty() &&
         mover.path().spline().length() > 0;
}

bool SuitsLanes(const Itinerary& itinerary) {
  return itinerary.IsSteady() && internal::IsQuickDivisor(itinerary.pacing().pass_ms) &&
         SpeedOf(itinerary) != 0;
}

// What Advance does, for one mover with any timing.
void AdvanceOne(const Itinerary& itinerary, double shift, double time_ms, const ArcTable& arc,
                size_t i, SteadyBlock& block) {
  const internal::Progress progress = itinerary.At(time_ms);
  double distance = progress.coordinate + shift;
  if (arc.closed() && distance > arc.length()) distance -= arc.length();
  // The later stages tell the way that it faces by the sign of its speed.
  const bool usual = progress.rate != 0 && (progress.rate < 0) == progress.descending;
  block.distance[i] = usual && arc.IsInside(distance) ? distance : 0;
  block.speed[i] = progress.rate * 1000;
}

void Append(const Itinerary& itinerary, double shift, SteadyTimings& timings) {
  const internal::Pacing& pacing = itinerary.pacing();
  timings.start_ms.push_back(pacing.start_ms);
  timings.pass_ms.push_back(pacing.pass_ms);
  timings.passes.push_back(pacing.passes);
  timings.returns.push_back(pacing.returns ? 1 : 0);
  timings.from.push_back(itinerary.from());
  timings.span.push_back(itinerary.to() - itinerary.from());
  timings.speed.push_back(SpeedOf(itinerary));
  timings.shift.push_back(shift);
}

template <size_t kDegree, BuiltInPoint T>
void FillTangents(const T* velocities, const internal::PlaceBlock& places, SteadyBlock& block) {
  const size_t size = places.size;
  for (size_t i = 0; i < size; ++i) {
    const std::span velocity(velocities + kDegree * places.segment[i], kDegree);
    const T tangent = internal::DeCasteljau(velocity, places.t[i]);
#pragma GCC unroll 4
    for (int axis = 0; axis < kDimensions<T>; ++axis) {
      block.direction[axis][i] = Component(tangent, axis);
    }
  }
  // The last vector is read whole.
  for (int axis = 0; axis < kDimensions<T>; ++axis) {
    for (size_t i = size; i % kPadding != 0; ++i) block.direction[axis][i] = 1;
  }
}

template <BuiltInPoint T>
void FillDirections(const Spline<T>& spline, const internal::PlaceBlock& places,
                    SteadyBlock& block) {
  const auto& chain = Parts::Chain(spline);
  if (chain.degree == 1) FillTangents<1>(chain.velocities.data(), places, block);
  if (chain.degree == 2) FillTangents<2>(chain.velocities.data(), places, block);
  if (chain.degree == 3) FillTangents<3>(chain.velocities.data(), places, block);
  internal::Face(kDimensions<T>, spline.length(), block);
}

template <BuiltInPoint T>
T DirectionIn(const SteadyBlock& block, size_t i) {
  if constexpr (kDimensions<T> == 1) {
    return block.direction[0][i];
  } else {
    return MakeVec<kDimensions<T>>([&](int axis) { return block.direction[axis][i]; });
  }
}

}  // namespace

template <BuiltInPoint T>
MoverBatch<T>::MoverBatch(std::vector<Member> members) {
  // Splines keep the order in which they first appear, so that rows tend to be written in order.
  std::unordered_map<const Spline<T>*, size_t> group_of;
  std::vector<std::vector<Member>> groups;
  std::erase_if(members, [&](const Member& member) {
    if (!SuitsRuns(*member.mover)) return false;
    const auto [found, is_new] =
        group_of.try_emplace(&member.mover->path().spline(), groups.size());
    if (is_new) groups.resize(groups.size() + 2);
    groups[found->second + (SuitsLanes(Parts::Itinerary(*member.mover)) ? 0 : 1)].push_back(member);
    return true;
  });
  for (const std::vector<Member>& group : groups) {
    internal::ForEachBlock(group.size(), [&](size_t offset, size_t size) {
      runs_.push_back({&group[0].mover->path().spline(), members_.size() + offset, size,
                       SuitsLanes(Parts::Itinerary(*group[0].mover))});
    });
    members_.insert(members_.end(), group.begin(), group.end());
  }
  count_in_runs_ = members_.size();
  for (size_t i = 0; count_in_runs_ > 0 && i < count_in_runs_ + kPadding; ++i) {
    const Member& member = members_[std::min(i, count_in_runs_ - 1)];
    Append(Parts::Itinerary(*member.mover), Parts::Shift(*member.mover), timings_);
  }
  members_.insert(members_.end(), members.begin(), members.end());
}

template <BuiltInPoint T>
void MoverBatch<T>::At(double clock_ms, std::span<const double> phases_ms,
                       const MoverColumns<T>& out) const {
  const auto put_alone = [&](const Member& member) {
    out.Put(member.row, member.mover->At(clock_ms + phases_ms[&member - members_.data()]));
  };
  if (!(out.orientation.empty() && out.done.empty() && out.travelled.empty())) {
    std::ranges::for_each(members_, put_alone);
    return;
  }
  const bool faces = !(out.velocity.empty() && out.direction.empty() && out.heading.empty());
  SteadyBlock block;
  internal::PlaceBlock places;
  std::array<T, kBlockSize> positions;
  for (const Run& run : runs_) {
    const Spline<T>& spline = *run.spline;
    block.size = run.size;
    if (run.steady) {
      Advance(timings_, run.first, clock_ms, phases_ms.data(), Parts::Arc(spline), block);
    } else {
      for (size_t i = 0; i < run.size; ++i) {
        const size_t at = run.first + i;
        AdvanceOne(Parts::Itinerary(*members_[at].mover), timings_.shift[at],
                   clock_ms + phases_ms[at], Parts::Arc(spline), i, block);
      }
      // The last vector is read whole.
      for (size_t i = run.size; i % kPadding != 0; ++i) block.distance[i] = block.speed[i] = 0;
    }
    const std::span distances(block.distance.data(), run.size);
    Parts::Arc(spline).Prefetch(distances);
    internal::FindPlacesAtDistance(Parts::Arc(spline), distances, places);
    internal::FillPositions(Parts::Terms(spline).data(), places, positions.data());
    if (faces) FillDirections(spline, places, block);

    const MoverColumns<T> to = out;
    const std::span members(&members_[run.first], run.size);
    for (size_t i = 0; i < members.size(); ++i) {
      if (block.distance[i] == 0) [[unlikely]] {
        put_alone(members[i]);
        continue;
      }
      const size_t row = members[i].row;
      if (!to.position.empty()) to.position[row] = positions[i];
      if (!to.distance.empty()) to.distance[row] = block.distance[i];
      if (!faces) continue;
      const T direction = DirectionIn<T>(block, i);
      // Adding zero turns each -0 into 0.
      if (!to.velocity.empty()) to.velocity[row] = direction * std::abs(block.speed[i]) + T{};
      if (!to.direction.empty()) to.direction[row] = direction;
      if (!to.heading.empty()) to.heading[row] = kDimensions<T> == 2 ? block.heading[i] : 0;
    }
  }
  for (const Member& member : std::span(members_).subspan(count_in_runs_)) put_alone(member);
}

template class MoverBatch<double>;
template class MoverBatch<Vec2>;
template class MoverBatch<Vec3>;
template class MoverBatch<Vec4>;

}  // namespace curvecast
