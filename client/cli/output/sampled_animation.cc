#include "curvecast/client/cli/output/sampled_animation.h"

#include <algorithm>

#include "curvecast/client/cli/output/output.h"
#include "curvecast/core/world/assets/name.h"

namespace curvecast::cli {
namespace {

bool CoversOnePassEvenly(const v1::BakeJob& job) {
  return !job.has_from() && !job.has_to() &&
         (job.has_fps() || job.has_spacing() || job.count() > 1);
}

Result<v1::Samples> BakeFew(const Source& source, const v1::Moment& moment,
                            const v1::BakeJob& job) {
  v1::BakeRequest request;
  *request.mutable_moment() = moment;
  *request.add_jobs() = job;
  v1::Samples samples;
  const auto baked = source.Bake(request, [&](const v1::BakeResponse& piece) {
    samples = piece.samples();
    return Result<>();
  });
  if (!baked) return Forward(baked);
  if (samples.time_ms().empty()) return Fail(ErrorCode::kInternal, "a bake gave no times");
  return samples;
}

// The end of the pass. A frame rate may stop short of it, and a loop shows its start there, to
// which a player would glide back.
Result<v1::Samples> LastKey(const Source& source, const v1::Moment& moment, v1::BakeJob job,
                            bool has_own_wrap) {
  job.set_axis(v1::Axis::TIME_MS);
  job.set_count(2);
  const auto ends = BakeFew(source, moment, job);
  if (!ends) return Forward(ends);
  const double end_ms = *ends->time_ms().rbegin();
  job.set_count(1);
  // Only a track's wrap can be overridden. This is too little before the end for a float to show.
  job.set_from(has_own_wrap ? end_ms - (end_ms - ends->time_ms(0)) * 1e-9 : end_ms);
  if (!has_own_wrap) job.set_wrap(v1::Wrap::CLAMP);
  auto last = BakeFew(source, moment, job);
  if (last) last->set_time_ms(0, end_ms);
  return last;
}

auto ColumnsForGlb(v1::Samples& samples) {
  return std::array{samples.mutable_time_ms(), samples.mutable_value(), samples.mutable_heading(),
                    samples.mutable_orientation(), samples.mutable_fov()};
}

void AppendForGlb(v1::Samples more, v1::Samples& samples) {
  samples.set_dimensions(more.dimensions());
  const auto columns = ColumnsForGlb(samples);
  for (size_t i = 0; i < columns.size(); ++i) columns[i]->MergeFrom(*ColumnsForGlb(more)[i]);
}

bool HasSteps(const v1::Track& track) {
  const auto steps = [](const v1::Key& key, const v1::Key& next) {
    return key.interp() == v1::Key::STEP || key.time_ms() == next.time_ms();
  };
  return std::adjacent_find(track.keys().begin(), track.keys().end(), steps) != track.keys().end();
}

}  // namespace

bool IsKeyedBySamples(const v1::Asset& spec, const v1::BakeJob& job) {
  if (job.density_case() == v1::BakeJob::DENSITY_NOT_SET) return false;
  if (spec.has_track()) return !spec.track().has_drives() && !HasSteps(spec.track());
  return spec.has_mover() || spec.has_dolly();
}

Result<uint64_t> AddSampledAnimation(const Source& source, const v1::BakeRequest& request,
                                     const v1::Asset& spec, uint64_t samples_so_far,
                                     ProgressLine& progress, GlbWriter& writer) {
  // The file is built in memory.
  constexpr uint64_t kMostKeys = 10'000'000;
  const v1::BakeJob& job = request.jobs(0);
  if (job.has_tolerance()) progress.Announce("Searching for samples");
  v1::Samples samples;
  const auto baked = source.Bake(request, [&](const v1::BakeResponse& piece) -> Result<> {
    if (samples_so_far + piece.total() > kMostKeys) {
      return Fail(ErrorCode::kResourceExhausted,
                  "{}: a GLB file may have at most {} samples, got {}; bake fewer",
                  AssetLabel(spec.name()), kMostKeys, samples_so_far + piece.total());
    }
    progress.Show("Baking", piece, 1);
    AppendForGlb(piece.samples(), samples);
    return {};
  });
  progress.Wipe();
  if (!baked) return Forward(baked);
  const int count = samples.time_ms_size();
  if (CoversOnePassEvenly(job) && count > 0) {
    auto last = LastKey(source, request.moment(), job, !spec.has_track());
    if (!last) return Forward(last);
    if (samples.time_ms(count - 1) >= last->time_ms(0)) {
      for (auto* column : ColumnsForGlb(samples))
        column->Truncate(column->size() - column->size() / count);
    }
    AppendForGlb(std::move(*last), samples);
  }
  const auto& fov = samples.fov();
  if (std::adjacent_find(fov.begin(), fov.end(), std::not_equal_to()) != fov.end()) {
    PrintAside(fmt::format(
        "note: {}: the camera has the first field of view, and the animation's extras.yfov has "
        "them all; to animate it, bake with no flag for the number of samples",
        AssetLabel(spec.name())));
  }
  const auto kind = spec.has_mover()          ? GlbWriter::Kind::kMover
                    : spec.has_dolly()        ? GlbWriter::Kind::kCamera
                    : spec.track().rotation() ? GlbWriter::Kind::kRotationTrack
                                              : GlbWriter::Kind::kTrack;
  if (auto added = writer.AddAnimation(spec.name(), kind, samples); !added) return Forward(added);
  return count;
}

}  // namespace curvecast::cli
