#include "curvecast/core/world/queries/measure.h"

#include <cmath>

#include "curvecast/core/world/queries/subject.h"

namespace curvecast {
namespace {

Result<Extent> ReadRange(const Subject& subject, const v1::MeasureRequest& request) {
  const CompiledAsset& asset = subject.asset();
  // One with no axis, such as a camera rig, is measured all the same.
  const bool has_axis = asset.ExtentOn(asset.natural_axis()).has_value();
  if (!has_axis && !request.has_from() && !request.has_to()) return Extent{};
  const auto axis = subject.CheckAxis(request.axis());
  if (!axis) return Forward(axis);
  if (asset.as_path() == nullptr && (request.has_from() || request.has_to())) {
    return subject.Refuse("from, to: only a spline takes a range, and this is a {}", asset.kind());
  }
  return subject.ReadExtent(request, *axis);
}

}  // namespace

Result<v1::MeasureResponse> Measure(const History& history, const v1::MeasureRequest& request) {
  const auto snapshot = history.Choose(request.moment());
  if (!snapshot) return Forward(snapshot);
  const auto subject = Subject::Find(**snapshot, request.target());
  if (!subject) return Forward(subject);
  const CompiledAsset& asset = subject->asset();

  if (request.segment_lengths() && asset.as_path() == nullptr) {
    return subject->Refuse("segment_lengths: only a spline has them, and this is a {}",
                           asset.kind());
  }
  const auto extent = ReadRange(*subject, request);
  if (!extent) return Forward(extent);

  v1::MeasureResponse response;
  *response.mutable_stamp() = history.StampFor(**snapshot, request.moment());
  response.set_kind(asset.kind());
  response.set_dimensions(asset.dimensions());
  asset.Measure(request, response);
  if (!std::isfinite(response.length())) {
    return subject->Refuse("to: the length from {} to {} overflows", extent->from, extent->to);
  }
  return response;
}

}  // namespace curvecast
