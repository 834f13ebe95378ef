#include "curvecast/core/motion/internal/mover_batch.h"

#include <algorithm>
#include <cmath>
#include <unordered_map>

#include "curvecast/core/internal/parts.h"
#include "curvecast/core/math/internal/remainder.h"

namespace curvecast {
namespace {

using internal::kBlockSize;
using internal::SteadyBlock;
using internal::SteadyTimings;

// Per second, in a forward pass, rounded as Mover::At does.
double SpeedOf(const internal::Itinerary& itinerary) {
  return (itinerary.to() - itinerary.from()) * (1 / itinerary.pacing().pass_ms) * 1000;
}

template <BuiltInPoint T>
bool SuitsLanes(const Mover<T>& mover) {
  return internal::Parts::IsSteady(mover) &&
         !internal::Parts::Terms(mover.path().spline()).empty() &&
         internal::IsQuickDivisor(mover.duration_ms()) &&
         SpeedOf(internal::Parts::Itinerary(mover)) != 0;
}

void Append(const internal::Itinerary& itinerary, SteadyTimings& timings) {
  const internal::Pacing& pacing = itinerary.pacing();
  timings.start_ms.push_back(pacing.start_ms);
  timings.pass_ms.push_back(pacing.pass_ms);
  timings.passes.push_back(pacing.passes);
  timings.returns.push_back(pacing.returns ? 1 : 0);
  timings.from.push_back(itinerary.from());
  timings.span.push_back(itinerary.to() - itinerary.from());
  timings.speed.push_back(SpeedOf(itinerary));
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
    for (size_t i = size; i % internal::kPadding != 0; ++i) block.direction[axis][i] = 1;
  }
}

template <BuiltInPoint T>
void FillDirections(const Spline<T>& spline, const internal::PlaceBlock& places,
                    SteadyBlock& block) {
  const auto& chain = internal::Parts::Chain(spline);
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
    if (!SuitsLanes(*member.mover)) return false;
    const auto [found, is_new] =
        group_of.try_emplace(&member.mover->path().spline(), groups.size());
    if (is_new) groups.emplace_back();
    groups[found->second].push_back(member);
    return true;
  });
  for (const std::vector<Member>& group : groups) {
    internal::ForEachBlock(group.size(), [&](size_t offset, size_t size) {
      runs_.push_back({&group[0].mover->path().spline(), members_.size() + offset, size});
    });
    members_.insert(members_.end(), group.begin(), group.end());
  }
  steady_count_ = members_.size();
  for (size_t i = 0; steady_count_ > 0 && i < steady_count_ + internal::kPadding; ++i) {
    const Member& member = members_[std::min(i, steady_count_ - 1)];
    Append(internal::Parts::Itinerary(*member.mover), timings_);
  }
  members_.insert(members_.end(), members.begin(), members.end());
}

template <BuiltInPoint T>
void MoverBatch<T>::At(double clock_ms, std::span<const double> phases_ms,
                       const MoverColumns<T>& out) const {
  const auto put_alone = [&](const Member& member) {
    out.Put(member.row, member.mover->At(clock_ms + phases_ms[&member - members_.data()]));
  };
  if (!(out.orientation.empty() && out.done.empty())) {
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
    internal::Advance(timings_, run.first, clock_ms, phases_ms.data(), internal::Parts::Arc(spline),
                      block);
    const std::span distances(block.distance.data(), run.size);
    internal::Parts::Arc(spline).Prefetch(distances);
    internal::FindPlacesAtDistance(internal::Parts::Arc(spline), distances, places);
    internal::FillPositions(internal::Parts::Terms(spline).data(), places, positions.data());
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
  for (const Member& member : std::span(members_).subspan(steady_count_)) put_alone(member);
}

template class MoverBatch<double>;
template class MoverBatch<Vec2>;
template class MoverBatch<Vec3>;
template class MoverBatch<Vec4>;

}  // namespace curvecast
