#include "curvecast/core/world/assets/mover_asset.h"

#include "curvecast/core/internal/meter.h"

namespace curvecast {
namespace {

using v1::Samples;

std::vector<std::string> MarkerNames(const PathAsset& path) {
  std::vector<std::string> names;
  internal::Spend(path.markers().size());
  for (const PathMark& marker : path.markers()) {
    internal::Hold(2 * sizeof(std::string) + marker.name.size());
    names.push_back(marker.name);
  }
  return names;
}

}  // namespace

std::vector<PathPlace> MarkerPlaces(const PathAsset& path) {
  std::vector<PathPlace> places;
  for (const PathMark& marker : path.markers()) places.push_back({marker.point, marker.distance});
  return places;
}

double PeriodsBeforeStart(const internal::Itinerary& itinerary, double time_ms) {
  if (time_ms >= itinerary.start_ms() || itinerary.EndMs() < HUGE_VAL) return 0;
  const double periods = std::ceil((itinerary.pacing().start_ms - time_ms) / itinerary.period_ms());
  return std::isfinite(periods) ? periods : 0;
}

AnyMover::AnyMover(PathPtr path, const EventSchedule& events, bool waits_to_play)
    : TimedAsset({MarkerNames(*path), events}, waits_to_play),
      path_(std::move(path)),
      dimensions_(path_->dimensions()) {}

ColumnSet AnyMover::usual_columns() const {
  ColumnSet set = {Samples::VALUE,     Samples::TIME_MS,  Samples::U,   Samples::DISTANCE,
                   Samples::DIRECTION, Samples::VELOCITY, Samples::LAP, Samples::PUSH,
                   Samples::DONE,      Samples::TRAVELLED};
  if (dimensions_ == 2) set.Add(Samples::HEADING);
  if (dimensions_ == 3) set.Add(Samples::UP);
  if (dimensions_ == 3) set.Add(Samples::ORIENTATION);
  if (!path_->channels().empty()) set.Add(Samples::CHANNELS);
  return set;
}

ColumnSet AnyMover::columns() const {
  ColumnSet set = usual_columns();
  set.Add(Samples::CHANNELS);
  return set;
}

Reading AnyMover::ReadLooping(double time_ms) const {
  const internal::Itinerary& itinerary = course()->itinerary;
  const double periods = PeriodsBeforeStart(itinerary, time_ms);
  if (periods == 0) return Read(time_ms);
  Reading reading =
      Read(std::max(time_ms + periods * itinerary.period_ms(), itinerary.pacing().start_ms));
  const double passes = periods * (itinerary.pacing().returns ? 2 : 1);
  reading.lap -= passes;
  reading.travelled -= passes * course()->layout.length;
  return reading;
}

std::optional<Extent> AnyMover::ExtentOn(v1::Axis::Kind axis) const {
  if (axis != v1::Axis::DISTANCE) return TimedAsset::ExtentOn(axis);
  const internal::MoverLayout& layout = course()->layout;
  const double least = layout.stretch.range.min + course()->shift;
  const double greatest = layout.stretch.range.max + course()->shift;
  return layout.reverse ? Extent{greatest, least} : Extent{least, greatest};
}

void AnyMover::Sample(const Sampling& sampling, std::span<const double> at, Samples& out) const {
  const bool by_distance = sampling.axis == v1::Axis::DISTANCE;
  std::vector<double> us;
  for (const double coordinate : at) {
    internal::Spend(by_distance ? 10 + course()->Knots().size() / 4 : 3);
    const double time_ms =
        by_distance ? course()->TimeAt(coordinate - course()->shift) : coordinate;
    const Reading reading = Read(time_ms);
    AppendReading(reading, time_ms, dimensions_, sampling.columns, out);
    if (sampling.columns.Has(Samples::CHANNELS)) us.push_back(reading.u);
  }
  if (sampling.columns.Has(Samples::CHANNELS))
    AppendChannels(path(), us, 0, *out.mutable_channels());
}

void AnyMover::Measure(const v1::MeasureRequest& /*request*/, v1::MeasureResponse& out) const {
  v1::MeasureResponse of_path;
  path_->Measure({}, of_path);
  out.mutable_bounds()->Swap(of_path.mutable_bounds());
  out.set_start_ms(origin_ms());
  out.set_duration_ms(pacing().pass_ms);
  out.set_length(course()->layout.length);
}

template <BuiltInPoint T>
Result<MoverPtr> MoverAsset<T>::Carriage(CarriageSpec spec) const {
  spec.markers = MarkerPlaces(*path());
  auto carriage = mover_.Carriage(spec);
  if (!carriage) return Forward(carriage);
  return std::make_shared<MoverAsset>(std::move(*carriage), shared_path(), waits_to_play());
}

template class MoverAsset<double>;
template class MoverAsset<Vec2>;
template class MoverAsset<Vec3>;
template class MoverAsset<Vec4>;

}  // namespace curvecast
