#include "curvecast/core/world/queries/nearest.h"

#include <array>
#include <cmath>
#include <vector>

#include "curvecast/core/internal/meter.h"
#include "curvecast/core/world/assets/spline_asset.h"
#include "curvecast/core/world/queries/subject.h"

namespace curvecast {
namespace {

using v1::Samples;

Result<> CheckFinite(const Subject& subject, const char* field, std::span<const double> numbers) {
  for (size_t i = 0; i < numbers.size(); ++i) {
    if (std::isfinite(numbers[i])) continue;
    return subject.Refuse("{}[{}]: must be finite, got {}", field, i, numbers[i]);
  }
  return {};
}

Result<> CheckPoints(const Subject& subject, const v1::NearestRequest& request,
                     const Limits& limits) {
  const int dimensions = subject.asset().dimensions();
  if (request.points_size() % dimensions != 0) {
    return subject.Refuse("points: a {0}D spline needs {0} numbers for each point, got {1} in all",
                          dimensions, request.points_size());
  }
  const int count = request.points_size() / dimensions;
  if (static_cast<size_t>(count) > limits.samples_per_call) {
    return Fail(ErrorCode::kResourceExhausted,
                "points: at most {} points in one call, got {}; split the call",
                limits.samples_per_call, count);
  }
  if (!request.around().empty() && request.around_size() != count) {
    return subject.Refuse("around: needs one distance for each of the {} points, got {}", count,
                          request.around_size());
  }
  if (!std::isfinite(request.reach()) || request.reach() < 0) {
    return subject.Refuse("reach: must be finite and 0 or more, got {}", request.reach());
  }
  if (request.has_reach() && request.around().empty() && count > 0) {
    return subject.Refuse("reach: needs `around`, the last known distance of each point");
  }
  if (!request.has_reach() && !request.around().empty()) {
    return subject.Refuse("around: needs `reach`, how far to look on each side");
  }
  if (auto finite = CheckFinite(subject, "points", Entries(request.points())); !finite) {
    return finite;
  }
  return CheckFinite(subject, "around", Entries(request.around()));
}

Result<ColumnSet> ReadColumns(const Subject& subject, const v1::NearestRequest& request) {
  const int dimensions = subject.asset().dimensions();
  ColumnSet available =
      request.all_columns() ? subject.asset().usual_columns() : subject.asset().columns();
  ColumnSet usual = {Samples::VALUE, Samples::U, Samples::DISTANCE, Samples::GAP};
  available.Add(Samples::GAP);
  if (!request.all_columns() || !request.around().empty()) available.Add(Samples::TRAVELLED);
  if (!request.around().empty()) usual.Add(Samples::TRAVELLED);
  if (subject.asset().usual_columns().Has(Samples::CHANNELS)) usual.Add(Samples::CHANNELS);
  if (dimensions == 2 || dimensions == 3) {
    available.Add(Samples::SIDE_OFFSET);
    usual.Add(Samples::SIDE_OFFSET);
  }
  if (request.all_columns()) return available;
  if (request.columns().empty()) return usual;
  return subject.CheckColumns(request.columns(), available);
}

// The subject is a SplineAsset<T>, and the request has been checked.
template <BuiltInPoint T>
Result<> Answer(const Subject& subject, const v1::NearestRequest& request, ColumnSet wanted,
                Samples& out) {
  const auto& asset = static_cast<const SplineAsset<T>&>(subject.asset());
  const std::span<const T> points = Entries<T>(request.points());
  internal::Hold(wanted.BytesOf(points.size(), kDimensions<T>));
  std::vector<double> us(points.size());
  for (size_t i = 0; i < points.size(); ++i) {
    internal::Spend(5);
    std::optional<DistanceWindow> window;
    if (!request.around().empty()) window = {request.around(static_cast<int>(i)), request.reach()};
    const auto found = asset.Nearest(points[i], window);
    if (!found) return subject.Refuse("points[{}]: {}", i * kDimensions<T>, found.error().message);
    us[i] = found->u;
    if (wanted.Has(Samples::TRAVELLED)) out.add_travelled(found->travelled);
    if (wanted.Has(Samples::GAP)) out.add_gap(found->gap);
    if (wanted.Has(Samples::SIDE_OFFSET)) out.add_side_offset(found->side_offset);
  }
  out.set_count(points.size());
  out.set_dimensions(kDimensions<T>);
  asset.Sample({.axis = v1::Axis::U, .columns = wanted}, us, out);
  return {};
}

}  // namespace

Result<v1::NearestResponse> Nearest(const History& history, const v1::NearestRequest& request,
                                    const Limits& limits) {
  const auto snapshot = history.Choose(request.moment());
  if (!snapshot) return Forward(snapshot);
  const auto subject = Subject::Find(**snapshot, request.target());
  if (!subject) return Forward(subject);
  if (subject->asset().as_path() == nullptr) {
    return subject->Refuse("target: only a spline has nearest points, and this is a {}",
                           subject->asset().kind());
  }
  if (auto checked = CheckPoints(*subject, request, limits); !checked) return Forward(checked);
  const auto columns = ReadColumns(*subject, request);
  if (!columns) return Forward(columns);

  v1::NearestResponse response;
  *response.mutable_stamp() = history.StampFor(**snapshot, request.moment());
  constexpr std::array kAnswers = {Answer<double>, Answer<Vec2>, Answer<Vec3>, Answer<Vec4>};
  const auto answered = kAnswers[subject->asset().dimensions() - 1](*subject, request, *columns,
                                                                    *response.mutable_samples());
  if (!answered) return Forward(answered);
  return response;
}

}  // namespace curvecast
