#include "curvecast/core/world/queries/bake.h"

#include <algorithm>
#include <vector>

#include "curvecast/core/world/queries/subject.h"

namespace curvecast {
namespace {

// With every column of a 4D asset, a piece stays under 2 MiB.
constexpr uint64_t kSamplesPerPiece = 8192;

// Up to here a double counts exactly.
constexpr uint64_t kMaxCount = uint64_t{1} << 53;

struct Plan {
  Subject subject;
  Sampling sampling;
  Extent extent;
  uint64_t count;
};

Result<Plan> MakePlan(const Snapshot& snapshot, const v1::BakeJob& job,
                      std::string_view other_clock) {
  auto subject = Subject::Find(snapshot, job.target(), other_clock);
  if (!subject) return Forward(subject);
  const auto sampling = subject->ReadSampling(job);
  if (!sampling) return Forward(sampling);
  const auto extent = subject->ReadExtent(job, sampling->axis);
  if (!extent) return Forward(extent);
  if (job.count() == 0 || job.count() > kMaxCount) {
    return subject->Refuse("count: must be from 1 to {}, got {}", kMaxCount, job.count());
  }
  return Plan{std::move(*subject), *sampling, *extent, job.count()};
}

Result<> Run(const Plan& plan, v1::BakeResponse& response, const PieceSink& sink) {
  const CompiledAsset& asset = plan.subject.asset();
  v1::Samples& samples = *response.mutable_samples();
  response.set_total(plan.count);
  for (uint64_t first = 0; first < plan.count; first += kSamplesPerPiece) {
    const size_t size = std::min(kSamplesPerPiece, plan.count - first);
    response.set_first(first);
    samples.Clear();  // Keeps the columns' memory.
    samples.set_count(size);
    samples.set_dimensions(asset.dimensions());
    asset.SampleEvenly(plan.sampling, {plan.extent, plan.count, first, size}, samples);
    if (auto taken = sink(response); !taken) return taken;
  }
  return {};
}

}  // namespace

Result<> Bake(const History& history, const v1::BakeRequest& request, const PieceSink& sink) {
  const auto snapshot = history.Choose(request.moment());
  if (!snapshot) return Forward(snapshot);
  std::vector<Plan> plans;
  for (const v1::BakeJob& job : request.jobs()) {
    auto plan = MakePlan(**snapshot, job, history.ClockIn(request.moment()));
    if (!plan) return Forward(plan);
    plans.push_back(std::move(*plan));
  }

  v1::BakeResponse response;
  *response.mutable_stamp() = history.StampFor(**snapshot, request.moment());
  for (size_t job = 0; job < plans.size(); ++job) {
    response.set_job(job);
    if (auto done = Run(plans[job], response, sink); !done) return done;
  }
  return {};
}

}  // namespace curvecast
