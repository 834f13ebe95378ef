#include "curvecast/core/world/assets/timed_asset.h"

#include "curvecast/core/internal/meter.h"
#include "curvecast/core/world/assets/name.h"

namespace curvecast {

using v1::Samples;

void AppendReading(const Reading& reading, double time_ms, int dimensions, ColumnSet columns,
                   Samples& out) {
  const auto add = [&](Column column, auto* field, const double* numbers, int count) {
    for (int i = 0; columns.Has(column) && i < count; ++i) field->Add(numbers[i]);
  };
  add(Samples::VALUE, out.mutable_value(), reading.position.at.data(), dimensions);
  add(Samples::TIME_MS, out.mutable_time_ms(), &time_ms, 1);
  add(Samples::VELOCITY, out.mutable_velocity(), reading.velocity.at.data(), dimensions);
  add(Samples::DIRECTION, out.mutable_direction(), reading.direction.at.data(), dimensions);
  add(Samples::PUSH, out.mutable_push(), reading.push.at.data(), dimensions);
  add(Samples::HEADING, out.mutable_heading(), &reading.heading, 1);
  add(Samples::UP, out.mutable_up(), reading.up.at.data(), 3);
  add(Samples::ORIENTATION, out.mutable_orientation(), reading.orientation.at.data(), 4);
  add(Samples::U, out.mutable_u(), &reading.u, 1);
  add(Samples::DISTANCE, out.mutable_distance(), &reading.distance, 1);
  add(Samples::LAP, out.mutable_lap(), &reading.lap, 1);
  add(Samples::TRAVELLED, out.mutable_travelled(), &reading.travelled, 1);
  if (columns.Has(Samples::DONE)) out.add_done(reading.done);
}

Result<Markers> ReadMarkers(
    const google::protobuf::RepeatedPtrField<v1::Marker>& messages,
    const std::function<Result<EventSchedule>(std::span<const double>)>& schedule) {
  std::vector<std::string> names;
  std::vector<double> times_ms;
  for (const v1::Marker& marker : messages) {
    if (auto ok = CheckMarkerName(names.size(), marker.name()); !ok) return Forward(ok);
    names.push_back(marker.name());
    times_ms.push_back(marker.time_ms());
  }
  auto laid_out = schedule(times_ms);
  if (!laid_out) return Forward(laid_out);
  return Markers{std::move(names), std::move(*laid_out)};
}

double TimedAsset::EndMs() const {
  const internal::Pacing paced = pacing();
  return std::isfinite(paced.passes) ? paced.start_ms + paced.passes * paced.pass_ms : HUGE_VAL;
}

std::optional<Extent> TimedAsset::ExtentOn(v1::Axis::Kind axis) const {
  if (axis != v1::Axis::TIME_MS) return std::nullopt;
  return Extent{origin_ms(), pacing().start_ms + pacing().pass_ms};
}

void TimedAsset::Sample(const Sampling& sampling, std::span<const double> at, Samples& out) const {
  for (const double time_ms : at) {
    internal::Spend(3);
    AppendReading(Read(time_ms, sampling.wrap), time_ms, dimensions(), sampling.columns, out);
  }
}

}  // namespace curvecast
