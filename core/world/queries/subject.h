#pragma once

// The checks that all queries share.

#include <optional>

#include "curvecast/core/world/assets/compiled_asset.h"
#include "curvecast/core/world/revisions/target.h"
#include "curvecast/v1/moment.pb.h"
#include "curvecast/v1/wrap.pb.h"

namespace curvecast {

// The asset that a query is about, from the catalog or inline. Its errors name it. It must not
// outlive the request or the snapshot that it came from.
class Subject {
 public:
  [[nodiscard]] static Result<Subject> Find(const Snapshot& snapshot, const v1::Target& target);

  [[nodiscard]] const Target& target() const { return target_; }
  [[nodiscard]] const v1::Asset& spec() const { return *target_.spec; }
  [[nodiscard]] const CompiledAsset& asset() const { return *target_.asset; }

  // What Find had to compile, for an ItemBudget. 0 for a stored asset.
  [[nodiscard]] size_t compiled_items() const { return CompiledItems(target_); }

  // Fails unless the asset has this axis. Resolves NATURAL.
  [[nodiscard]] Result<v1::Axis::Kind> CheckAxis(v1::Axis::Kind axis) const;

  // Reads `from` and `to` from a request whose axis has passed CheckAxis.
  template <typename Request>
  [[nodiscard]] Result<Extent> ReadExtent(const Request& request, v1::Axis::Kind axis) const {
    Extent extent = *asset().ExtentOn(axis);
    if (request.has_from()) extent.from = request.from();
    if (request.has_to()) extent.to = request.to();
    return CheckExtent(extent);
  }

  // Reads `axis`, `columns`, `all_columns`, `wrap`, `nodes` and `world` from a query or a job.
  template <typename Query>
  [[nodiscard]] Result<Sampling> ReadSampling(const Query& query) const {
    auto sampling = CheckSampling(query.axis(), query.columns(), query.all_columns(),
                                  query.has_wrap() ? std::optional(query.wrap()) : std::nullopt);
    if (!sampling) return sampling;
    if (auto ok = ReadNodes(query.nodes(), query.world(), *sampling); !ok) return Forward(ok);
    return sampling;
  }

  // Fails unless each of `columns` is among `available`.
  [[nodiscard]] Result<ColumnSet> CheckColumns(const google::protobuf::RepeatedField<int>& columns,
                                               ColumnSet available) const;

  // An INVALID_ARGUMENT about a query on this asset.
  template <typename... Args>
  [[nodiscard]] Failure Refuse(fmt::format_string<Args...> format, Args&&... args) const {
    return InvalidArgument("{}: {}", AssetLabel(spec().name()),
                           fmt::format(format, std::forward<Args>(args)...));
  }

 private:
  explicit Subject(Target target) : target_(std::move(target)) {}

  [[nodiscard]] Result<> ReadNodes(const google::protobuf::RepeatedPtrField<std::string>& names,
                                   bool world, Sampling& sampling) const;
  [[nodiscard]] Result<Extent> CheckExtent(Extent extent) const;
  [[nodiscard]] Result<Sampling> CheckSampling(v1::Axis::Kind axis,
                                               const google::protobuf::RepeatedField<int>& columns,
                                               bool all_columns,
                                               std::optional<v1::Wrap::Mode> wrap) const;

  Target target_;
};

// Calls `visit` with the subject's asset as the Kind<T> that it is.
template <template <typename> class Kind, typename Visit>
auto As(const Subject& subject, Visit visit) {
  const CompiledAsset& asset = subject.asset();
  if (asset.dimensions() == 1) return visit(static_cast<const Kind<double>&>(asset));
  if (asset.dimensions() == 2) return visit(static_cast<const Kind<Vec2>&>(asset));
  if (asset.dimensions() == 3) return visit(static_cast<const Kind<Vec3>&>(asset));
  return visit(static_cast<const Kind<Vec4>&>(asset));
}

// How a reply carries the failure of one of its parts.
[[nodiscard]] v1::Problem ToProblem(const Error& error);

}  // namespace curvecast
