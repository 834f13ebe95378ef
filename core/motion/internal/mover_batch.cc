#include "curvecast/core/motion/internal/mover_batch.h"

#include <algorithm>
#include <cmath>
#include <unordered_map>

#include "curvecast/core/internal/parts.h"
#include "curvecast/core/internal/prefetch.h"
#include "curvecast/core/math/internal/remainder.h"

namespace curvecast {
namespace {

using internal::ArcTable;
using internal::Itinerary;
using internal::kBlockSize;
using internal::kPadding;
using internal::kPrefetches;
using internal::MoverBlock;
using internal::MoverTimings;
using internal::Parts;

// Per second, in a forward pass, rounded as Mover::At does.
double SpeedOf(const Itinerary& itinerary) {
  return (itinerary.to() - itinerary.from()) * (1 / itinerary.pacing().pass_ms) * 1000;
}

// Crowds move in a plane or in space, and the libraries have little room.
template <BuiltInPoint T>
constexpr bool kHasRuns = kDimensions<T> == 2 || kDimensions<T> == 3;

template <BuiltInPoint T>
bool SuitsRuns(const Mover<T>& mover) {
  return Parts::GoesByDistance(mover) && !Parts::Terms(mover.path().spline()).empty() &&
         mover.path().spline().length() > 0;
}

// The vector code does all of a steady mover's timing, and finds the lap for all but the last sort.
// Those of one sort come together, which suits the processor's guesses at branches.
enum Sort { kSteady, kStopping, kEased, kDriving, kOther, kSortCount };

Sort SortOf(const Itinerary& itinerary) {
  if (!itinerary.RepeatsOnePass() || !internal::IsQuickDivisor(itinerary.pacing().pass_ms) ||
      SpeedOf(itinerary) == 0) {
    return kOther;
  }
  if (itinerary.drive() != nullptr) return kDriving;
  return itinerary.IsUneven() ? kEased : itinerary.IsSteady() ? kSteady : kStopping;
}

void PutProgress(const internal::Progress& progress, double shift, const ArcTable& arc, size_t i,
                 MoverBlock& block) {
  double distance = progress.coordinate + shift;
  if (arc.closed() && distance > arc.length()) distance -= arc.length();
  block.distance[i] = !progress.done && arc.IsInside(distance) ? distance : 0;
  block.coordinate[i] = progress.coordinate;
  block.speed[i] = progress.rate * 1000;
  block.lap[i] = progress.lap;
  block.way[i] = progress.descending ? -1 : 1;
}

void Append(const Itinerary& itinerary, double shift, MoverTimings& timings) {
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
void FillTangents(const T* velocities, const internal::PlaceBlock& places, MoverBlock& block) {
  const size_t size = places.size;
  for (size_t i = 0; i < size; ++i) {
    const std::span velocity(velocities + kDegree * places.segment[i], kDegree);
    const T tangent = internal::DeCasteljau(velocity, places.t[i]);
#pragma GCC unroll 4
    for (int axis = 0; axis < kDimensions<T>; ++axis) {
      block.along[axis][i] = Component(tangent, axis);
    }
  }
  // The last vector is read whole.
  for (int axis = 0; axis < kDimensions<T>; ++axis) {
    for (size_t i = size; i % kPadding != 0; ++i) block.along[axis][i] = 1;
  }
}

template <BuiltInPoint T>
void FillDirections(const Spline<T>& spline, const internal::PlaceBlock& places,
                    MoverBlock& block) {
  const auto& chain = Parts::Chain(spline);
  if (chain.degree == 1) FillTangents<1>(chain.velocities.data(), places, block);
  if (chain.degree == 2) FillTangents<2>(chain.velocities.data(), places, block);
  if (chain.degree == 3) FillTangents<3>(chain.velocities.data(), places, block);
  internal::Face(kDimensions<T>, spline.length(), block);
}

template <BuiltInPoint T>
[[gnu::always_inline]] inline T VectorIn(const std::array<MoverBlock::Numbers, 4>& axes, size_t i) {
  if constexpr (kDimensions<T> == 1) {
    return axes[0][i];
  } else {
    return MakeVec<kDimensions<T>>([&](int axis) { return axes[axis][i]; });
  }
}

}  // namespace

template <BuiltInPoint T>
void MoverColumns<T>::Blend(size_t row, const internal::Fade& blend,
                            [[maybe_unused]] const internal::Arc& arc,
                            internal::FadeWeight left) const {
  const T offset = Narrow<T>(blend.offset);
  if (!position.empty()) position[row] = position[row] + offset * left.weight;
  if (!velocity.empty()) velocity[row] = velocity[row] + offset * left.per_second;
  if constexpr (kDimensions<T> == 2) {
    if (blend.turn.size != 1) return;
    const double angle = blend.turn.numbers[0] * left.weight;
    if (!direction.empty()) direction[row] = Rotate(angle, direction[row]);
    if (!heading.empty()) heading[row] = internal::WrappedAngle(heading[row] + angle);
  }
  if constexpr (kDimensions<T> == 3) {
    if (blend.turn.size != 4) return;
    const Quaternion turn = AlongArc(kNoRotation, arc, left.weight);
    if (!direction.empty()) direction[row] = Rotate(turn, direction[row]);
    if (!orientation.empty()) orientation[row] = Compose(turn, orientation[row]);
  }
}

template <BuiltInPoint T>
struct MoverBatch<T>::Stage {
  MoverBlock block;
  internal::PlaceBlock places;
  std::array<T, kBlockSize> positions;
};

template <BuiltInPoint T>
MoverBatch<T>::MoverBatch(std::vector<Member> members) {
  if constexpr (kHasRuns<T>) TakeRuns(members);
  members_.insert(members_.end(), members.begin(), members.end());
}

template <BuiltInPoint T>
void MoverBatch<T>::TakeRuns(std::vector<Member>& members) {
  // Paths keep the order in which they first appear, so that rows tend to be written in order. Each
  // has a group for each sort.
  std::unordered_map<const Path<T>*, size_t> group_of;
  std::vector<std::vector<Member>> groups;
  std::erase_if(members, [&](const Member& member) {
    if (!SuitsRuns(*member.mover)) return false;
    const auto [found, is_new] = group_of.try_emplace(&member.mover->path(), groups.size());
    if (is_new) groups.resize(groups.size() + kSortCount);
    groups[found->second + SortOf(Parts::Itinerary(*member.mover))].push_back(member);
    return true;
  });
  for (size_t group = 0; group < groups.size(); ++group) {
    for (const Member& member : groups[group]) {
      const Mover<T>& mover = *member.mover;
      if (runs_.empty() || runs_.back().path != &mover.path() || runs_.back().size == kBlockSize)
        runs_.push_back({&mover.path(), members_.size(), 0, {}, false});
      ++runs_.back().size;
      for (size_t sort = group % kSortCount; sort < kSortCount; ++sort) ++runs_.back().ends[sort];
      runs_.back().has_offsets |= mover.side_offset() != 0;
      side_offsets_.push_back(mover.side_offset());
      members_.push_back(member);
    }
  }
  count_in_runs_ = members_.size();
  for (size_t i = 0; count_in_runs_ > 0 && i < count_in_runs_ + kPadding; ++i) {
    const Member& member = members_[std::min(i, count_in_runs_ - 1)];
    Append(Parts::Itinerary(*member.mover), Parts::Shift(*member.mover), timings_);
  }
}

template <BuiltInPoint T>
void MoverBatch<T>::Advance(const Run& run, double clock_ms, const double* phases_ms,
                            Stage& stage) const {
  const ArcTable& arc = Parts::Arc(run.path->spline());
  MoverBlock& block = stage.block;
  const auto itinerary = [&](size_t i) -> const Itinerary& {
    return Parts::Itinerary(*members_[run.first + i].mover);
  };
  const std::array<size_t, kSortCount>& ends = run.ends;
  // Each mover's timing lies in memory of its own, which a crowd pushes out of the cache.
  for (size_t i = ends[kSteady]; i < run.size; ++i) internal::PrefetchAll(&itinerary(i));
  block.size = run.size;
  internal::Advance(timings_, run.first, clock_ms, phases_ms, arc, block);
  for (size_t i = ends[kSteady]; kPrefetches && i < run.size; ++i) itinerary(i).Prefetch();
  for (size_t i = ends[kEased]; kPrefetches && i < ends[kDriving]; ++i)
    itinerary(i).drive()->PrefetchBucket(block.in_pass_ms[i]);

  for (size_t i = ends[kSteady]; i < ends[kDriving]; ++i) {
    if (kPrefetches && i == ends[kStopping]) {
      for (size_t later = ends[kEased]; later < ends[kDriving]; ++later)
        itinerary(later).drive()->PrefetchPhase(block.in_pass_ms[later]);
    }
    const size_t at = run.first + i;
    internal::Progress progress = itinerary(i).HeldInPass(block.in_pass_ms[i]);
    progress.lap = block.lap[i];
    progress.descending = block.way[i] < 0;
    const bool returning = progress.descending != (timings_.speed[at] < 0);
    if (returning) progress.rate = -progress.rate;
    PutProgress(progress, timings_.shift[at], arc, i, block);
    if (block.in_pass_ms[i] == 0) block.distance[i] = 0;
  }
  for (size_t i = ends[kDriving]; i < run.size; ++i) {
    const size_t at = run.first + i;
    PutProgress(itinerary(i).At(clock_ms + phases_ms[at]), timings_.shift[at], arc, i, block);
  }
  // The last vector is read whole.
  for (size_t i = run.size; i % kPadding != 0; ++i) block.distance[i] = block.way[i] = 0;
}

template <BuiltInPoint T>
void MoverBatch<T>::PutRows(const Run& run, const Stage& stage, const MoverColumns<T>& out) const {
  const MoverBlock& block = stage.block;
  const std::span members(&members_[run.first], run.size);
  const auto put = [members](auto column, auto item) {
    if (column.empty()) return;
    for (size_t i = 0; i < members.size(); ++i) column[members[i].row] = item(i);
  };
  put(out.position, [&](size_t i) { return stage.positions[i]; });
  put(out.distance, [&](size_t i) { return block.distance[i]; });
  // Adding zero turns each -0 into 0.
  put(out.velocity, [&](size_t i) { return VectorIn<T>(block.along, i) * block.speed[i] + T{}; });
  put(out.direction, [&](size_t i) { return VectorIn<T>(block.direction, i); });
  put(out.heading, [&](size_t i) { return kDimensions<T> == 2 ? block.heading[i] : 0; });
  put(out.done, [](size_t) { return uint8_t{0}; });
  put(out.travelled, [&](size_t i) {
    return Parts::Travelled(*members[i].mover, block.lap[i], block.coordinate[i]);
  });
  if constexpr (kDimensions<T> != 3) put(out.orientation, [](size_t) { return kNoRotation; });
}

template <BuiltInPoint T>
void MoverBatch<T>::PutFrames(const Run& run, const Stage& stage,
                              const MoverColumns<T>& out) const {
  const MoverBlock& block = stage.block;
  const bool orients = kDimensions<T> == 3 && !out.orientation.empty();
  if (!orients && !run.has_offsets) return;
  const auto u_of = [&](size_t i) { return stage.places.segment[i] + stage.places.t[i]; };
  const auto is_alone = [&](size_t i) { return block.distance[i] == 0; };

  for (size_t i = 0; run.has_offsets && i < run.size; ++i) {
    if (side_offsets_[run.first + i] != 0) Parts::PrefetchSide(*members_[run.first + i].mover);
  }
  // Each step is a loop of its own, so that the processor overlaps its square roots and divisions.
  std::array<Vec3, kBlockSize> ups;
  for (size_t i = 0; i < run.size; ++i) {
    if (is_alone(i) || !(orients || side_offsets_[run.first + i] != 0)) continue;
    ups[i] = Parts::UpAt(*run.path, u_of(i), VectorIn<T>(block.along, i));
  }
  if constexpr (kDimensions<T> == 3) {
    for (size_t i = 0; orients && i < run.size; ++i) {
      if (is_alone(i)) continue;
      out.orientation[members_[run.first + i].row] =
          Facing(VectorIn<T>(block.direction, i), ups[i]);
    }
  }
  for (size_t i = 0; run.has_offsets && i < run.size; ++i) {
    const size_t at = run.first + i;
    if (side_offsets_[at] == 0 || is_alone(i)) continue;
    T position = stage.positions[i];
    T along = VectorIn<T>(block.along, i);
    Parts::StepAside(
        *members_[at].mover,
        internal::Whereabouts{u_of(i), block.distance[i], block.coordinate[i] + timings_.shift[at]},
        ups[i], position, along);
    if (!out.position.empty()) out.position[members_[at].row] = position;
    if (!out.velocity.empty()) out.velocity[members_[at].row] = along * block.speed[i] + T{};
  }
}

template <BuiltInPoint T>
void MoverBatch<T>::At(double clock_ms, std::span<const double> phases_ms,
                       const MoverColumns<T>& out) const {
  if constexpr (kHasRuns<T>) PutRuns(clock_ms, phases_ms, out);
  for (size_t at = count_in_runs_; at < members_.size(); ++at)
    PutAlone(at, clock_ms + phases_ms[at], out);
}

template <BuiltInPoint T>
void MoverBatch<T>::PutAlone(size_t member, double time_ms, const MoverColumns<T>& out) const {
  out.Put(members_[member].row, members_[member].mover->At(time_ms));
}

template <BuiltInPoint T>
void MoverBatch<T>::PutRuns(double clock_ms, std::span<const double> phases_ms,
                            const MoverColumns<T>& out) const {
  const bool faces = !(out.velocity.empty() && out.direction.empty() && out.heading.empty() &&
                       out.orientation.empty());
  Stage stage;
  for (const Run& run : runs_) {
    const Spline<T>& spline = run.path->spline();
    Advance(run, clock_ms, phases_ms.data(), stage);
    const std::span distances(stage.block.distance.data(), run.size);
    if (kPrefetches) Parts::Arc(spline).Prefetch(distances);
    internal::FindPlacesAtDistance(Parts::Arc(spline), distances, stage.places);
    internal::FillPositions(Parts::Terms(spline).data(), stage.places, stage.positions.data());
    if (faces || run.has_offsets) FillDirections(spline, stage.places, stage.block);
    PutRows(run, stage, out);
    PutFrames(run, stage, out);
    for (size_t i = 0; i < run.size; ++i) {
      if (distances[i] == 0) [[unlikely]]
        PutAlone(run.first + i, clock_ms + phases_ms[run.first + i], out);
    }
  }
}

template struct MoverColumns<double>;
template struct MoverColumns<Vec2>;
template struct MoverColumns<Vec3>;
template struct MoverColumns<Vec4>;
template class MoverBatch<double>;
template class MoverBatch<Vec2>;
template class MoverBatch<Vec3>;
template class MoverBatch<Vec4>;

}  // namespace curvecast
