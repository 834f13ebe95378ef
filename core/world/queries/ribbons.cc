#include "curvecast/core/world/queries/ribbons.h"

#include <algorithm>
#include <span>
#include <vector>

#include "curvecast/core/bake/ribbon.h"
#include "curvecast/core/internal/meter.h"
#include "curvecast/core/internal/stopped.h"
#include "curvecast/core/world/assets/spline_asset.h"
#include "curvecast/core/world/queries/subject.h"

namespace curvecast {
namespace {

// A piece stays under 2 MiB.
constexpr size_t kSectionsPerPiece = 8192;

// The subject is a 2D or 3D spline.
struct RibbonPlan {
  Subject subject;
  RibbonOptions options;

  template <typename Function>
  [[nodiscard]] auto WithPath(Function function) const {
    const CompiledAsset& asset = subject.asset();
    if (asset.dimensions() == 2) {
      return function(*static_cast<const SplineAsset<Vec2>&>(asset).path());
    }
    return function(*static_cast<const SplineAsset<Vec3>&>(asset).path());
  }
};

Result<RibbonPlan> MakePlan(const Snapshot& snapshot, const v1::RibbonJob& job,
                            const Limits& limits) {
  auto subject = Subject::Find(snapshot, job.target());
  if (!subject) return Forward(subject);
  const int dimensions = subject->asset().dimensions();
  if (subject->asset().as_path() == nullptr || dimensions < 2 || dimensions > 3) {
    return subject->Refuse("target: only a 2D or 3D spline has a ribbon, and this is a {}D {}",
                           dimensions, subject->asset().kind());
  }
  if (job.density_case() == v1::RibbonJob::DENSITY_NOT_SET) {
    return subject->Refuse("density: one of `count` and `spacing` is required");
  }
  RibbonOptions options = {.density = RibbonOptions::Count{job.count()},
                           .smoothing = job.smoothing(),
                           .max_sections = limits.sections_per_ribbon};
  if (job.has_spacing()) options.density = RibbonOptions::Spacing{job.spacing()};
  if (job.has_width_left()) options.width_left = job.width_left();
  if (job.has_width_right()) options.width_right = job.width_right();
  if (job.has_texture_length()) options.texture_length = job.texture_length();

  RibbonPlan plan = {std::move(*subject), options};
  const auto checked = plan.WithPath([&](const auto& path) { return CheckRibbon(path, options); });
  if (!checked) return Forward(checked, AssetLabel(plan.subject.spec().name()));
  return plan;
}

void AddSection(const RibbonSection& section, uint32_t index, v1::BakeRibbonsResponse& piece) {
  for (int axis = 0; axis < static_cast<int>(piece.dimensions()); ++axis) {
    piece.add_left(section.left[axis]);
    piece.add_right(section.right[axis]);
  }
  piece.add_distance(section.distance);
  for (const double u : {0.0, 1.0}) {
    for (const double component : section.normal.at) piece.add_normals(component);
    piece.add_uvs(u);
    piece.add_uvs(section.v);
  }
  if (index == 0) return;
  for (const uint32_t vertex : kRibbonTriangles) piece.add_triangles(2 * (index - 1) + vertex);
}

// `header` has what all the job's pieces share.
Result<> Send(std::span<const RibbonSection> sections, const PathAsset& path,
              const v1::BakeRibbonsResponse& header, const RibbonSink& sink) {
  const size_t per_piece = path.channels().empty() ? kSectionsPerPiece : kSectionsPerPiece / 2;
  v1::BakeRibbonsResponse piece;
  for (size_t first = 0; first < sections.size(); first += per_piece) {
    piece = header;  // Keeps the columns' memory.
    piece.set_first(first);
    piece.set_total(sections.size());
    std::vector<double> us;
    for (size_t i = first; i < std::min(sections.size(), first + per_piece); ++i) {
      AddSection(sections[i], i, piece);
      if (!path.channels().empty()) us.push_back(path.way().ruler().UAt(sections[i].distance));
    }
    const internal::HeldMemory for_this_piece;
    AppendChannels(&path, us, 0, *piece.mutable_channels());
    if (auto taken = sink(piece); !taken) return taken;
  }
  return {};
}

}  // namespace

Result<> BakeRibbons(const History& history, const v1::BakeRibbonsRequest& request,
                     const RibbonSink& sink, const Limits& limits, const std::stop_token& stop) {
  const auto snapshot = history.Choose(request.moment());
  if (!snapshot) return Forward(snapshot);
  std::vector<RibbonPlan> plans;
  for (const v1::RibbonJob& job : request.jobs()) {
    if (stop.stop_requested()) return Stopped();
    auto plan = MakePlan(**snapshot, job, limits);
    if (!plan) return Forward(plan);
    plans.push_back(std::move(*plan));
  }

  v1::BakeRibbonsResponse header;
  *header.mutable_stamp() = history.StampFor(**snapshot, request.moment());
  for (const RibbonPlan& plan : plans) {
    const internal::HeldMemory for_this_job;
    const auto sections =
        plan.WithPath([&](const auto& path) { return BakeRibbon(path, plan.options, stop); });
    if (!sections) return Forward(sections);
    header.set_dimensions(plan.subject.asset().dimensions());
    if (auto sent = Send(*sections, *plan.subject.asset().as_path(), header, sink); !sent)
      return sent;
    header.set_job(header.job() + 1);
  }
  return {};
}

}  // namespace curvecast
