#include "curvecast/core/world/queries/subject.h"

#include <cmath>

#include "curvecast/core/world/assets/conversions.h"
#include "curvecast/core/world/playback/playback.h"

namespace curvecast {

Result<Subject> Subject::Find(const Snapshot& snapshot, const v1::Target& target,
                              std::string_view other_clock) {
  if (target.has_asset()) {
    const v1::Asset& spec = target.asset();
    // Each of its events carries the name.
    if (spec.name().size() > kMaxNameBytes) {
      return InvalidArgument("inline asset: name: must be at most {} bytes, got {}", kMaxNameBytes,
                             spec.name().size());
    }
    auto compiled = Compile(spec, snapshot.PartsOf(spec));
    if (!compiled) return Forward(compiled);
    Subject subject(spec, v1::AssetState::default_instance(), std::move(*compiled));
    const TimedAsset* timed = subject.asset().timed();
    subject.compiled_items_ = spec.spline().points().size() + spec.track().keys().size() +
                              spec.frame_track().frames().size() + spec.mover().stops().size() +
                              (timed != nullptr ? timed->markers().names.size() : 0);
    return subject;
  }
  if (!target.has_name()) return InvalidArgument("target: must have a name or an asset");
  const auto entry = snapshot.Get(target.name());
  if (!entry) return Forward(entry);
  if (auto usable = (*entry)->Usable(); !usable) return Forward(usable);
  return Subject((*entry)->spec(), StateUnder(other_clock, (*entry)->spec(), (*entry)->state()),
                 *(*entry)->Compiled());
}

Result<v1::Axis::Kind> Subject::CheckAxis(v1::Axis::Kind axis) const {
  if (!v1::Axis::Kind_IsValid(axis))
    return Refuse("axis: unknown value {}", static_cast<int>(axis));
  if (axis == v1::Axis::NATURAL) axis = asset_->natural_axis();
  if (!asset_->ExtentOn(axis)) {
    return Refuse("axis: a {} cannot be sampled by {}", asset_->kind(), v1::Axis::Kind_Name(axis));
  }
  return axis;
}

Result<Extent> Subject::CheckExtent(Extent extent) const {
  if (!std::isfinite(extent.from)) return Refuse("from: must be finite, got {}", extent.from);
  if (!std::isfinite(extent.to)) return Refuse("to: must be finite, got {}", extent.to);
  if (!std::isfinite(extent.to - extent.from)) {
    return Refuse("to: the range from {} to {} overflows", extent.from, extent.to);
  }
  return extent;
}

Result<Sampling> Subject::CheckSampling(v1::Axis::Kind axis,
                                        const google::protobuf::RepeatedField<int>& columns,
                                        bool all_columns,
                                        std::optional<v1::Wrap::Mode> wrap) const {
  const auto resolved = CheckAxis(axis);
  if (!resolved) return Forward(resolved);
  Sampling sampling{.axis = *resolved, .phase_ms = state_->phase_ms()};

  if (wrap) {
    if (!v1::Wrap::Mode_IsValid(*wrap))
      return Refuse("wrap: unknown value {}", static_cast<int>(*wrap));
    if (!spec_->has_track() && !spec_->has_frame_track())
      return Refuse("wrap: that of a {} cannot be overridden", asset_->kind());
    sampling.wrap = ToWrap(*wrap);
  }

  const ColumnSet available = asset_->columns();
  if (all_columns || columns.empty()) {
    sampling.columns = all_columns ? asset_->usual_columns() : ColumnSet{v1::Samples::VALUE};
    return sampling;
  }
  const auto wanted = CheckColumns(columns, available);
  if (!wanted) return Forward(wanted);
  sampling.columns = *wanted;
  return sampling;
}

Result<ColumnSet> Subject::CheckColumns(const google::protobuf::RepeatedField<int>& columns,
                                        ColumnSet available) const {
  ColumnSet wanted;
  for (const int number : columns) {
    if (!v1::Samples::Column_IsValid(number)) return Refuse("columns: unknown value {}", number);
    const auto column = static_cast<Column>(number);
    if (!available.Has(column)) {
      return Refuse("columns: a {}D {} has no {}", asset_->dimensions(), asset_->kind(),
                    v1::Samples::Column_Name(column));
    }
    wanted.Add(column);
  }
  return wanted;
}

v1::Problem ToProblem(const Error& error) {
  v1::Problem problem;
  problem.set_code(static_cast<int>(error.code));
  problem.set_message(error.message);
  return problem;
}

}  // namespace curvecast
