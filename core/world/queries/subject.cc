#include "curvecast/core/world/queries/subject.h"

#include <cmath>

#include "curvecast/core/internal/meter.h"
#include "curvecast/core/world/assets/conversions.h"
#include "curvecast/core/world/assets/sequence_asset.h"

namespace curvecast {

Result<Subject> Subject::Find(const Snapshot& snapshot, const v1::Target& target) {
  return Target::Find(snapshot, target).map([](Target found) { return Subject(std::move(found)); });
}

Result<v1::Axis::Kind> Subject::CheckAxis(v1::Axis::Kind axis) const {
  if (!v1::Axis::Kind_IsValid(axis))
    return Refuse("axis: unknown value {}", static_cast<int>(axis));
  if (axis == v1::Axis::NATURAL) axis = asset().natural_axis();
  if (!asset().ExtentOn(axis)) {
    return Refuse("axis: a {} cannot be sampled by {}", asset().kind(), v1::Axis::Kind_Name(axis));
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

Result<> Subject::ReadNodes(const google::protobuf::RepeatedPtrField<std::string>& names,
                            bool world, Sampling& sampling) const {
  if (names.empty() && !world) return {};
  if (asset().as_sequence() == nullptr)
    return Refuse("{}: is for a sequence, and this is a {}", world ? "world" : "nodes",
                  asset().kind());
  auto nodes = asset().as_sequence()->FindNodes(names);
  if (!nodes) return Refuse("{}", nodes.error().message);
  sampling.nodes = std::move(*nodes);
  sampling.world = world;
  return {};
}

Result<Sampling> Subject::CheckSampling(v1::Axis::Kind axis,
                                        const google::protobuf::RepeatedField<int>& columns,
                                        bool all_columns,
                                        std::optional<v1::Wrap::Mode> wrap) const {
  const auto resolved = CheckAxis(axis);
  if (!resolved) return Forward(resolved);
  Sampling sampling{.axis = *resolved};

  if (wrap) {
    if (!v1::Wrap::Mode_IsValid(*wrap))
      return Refuse("wrap: unknown value {}", static_cast<int>(*wrap));
    if (!spec().has_track() && !spec().has_frame_track() && !spec().has_sequence())
      return Refuse("wrap: that of a {} cannot be overridden", asset().kind());
    sampling.wrap = ToWrap(*wrap);
  }

  const ColumnSet available = asset().columns();
  if (all_columns || columns.empty()) {
    sampling.columns = all_columns || spec().has_sequence() ? asset().usual_columns()
                                                            : ColumnSet{v1::Samples::VALUE};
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
      return Refuse("columns: a {}D {} has no {}", asset().dimensions(), asset().kind(),
                    v1::Samples::Column_Name(column));
    }
    wanted.Add(column);
  }
  return wanted;
}

v1::Problem ToProblem(const Error& error) {
  constexpr size_t kBytesBesideText = 160;
  internal::Hold(kBytesBesideText + error.message.size());
  v1::Problem problem;
  problem.set_code(static_cast<int>(error.code));
  problem.set_message(error.message);
  return problem;
}

}  // namespace curvecast
