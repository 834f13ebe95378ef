#include "curvecast/client/cli/output/glb_clips.h"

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

}  // namespace

Result<std::vector<GlbClip>> GlbClipsOf(const Source& source, v1::BakeRequest& request) {
  std::vector<GlbClip> clips;
  for (const v1::BakeJob& job : request.jobs()) {
    v1::Asset spec = job.target().asset();
    if (job.target().has_name()) {
      v1::GetRequest get;
      get.add_names(job.target().name());
      *get.mutable_moment() = request.moment();
      const auto got = source.Get(get);
      if (!got) return Forward(got);
      request.mutable_moment()->set_revision(got->stamp().revision());
      spec = got->assets(0).spec();
    }
    if (!spec.has_mover() && !spec.has_track() && !spec.has_dolly()) {
      return InvalidArgument("{}: a GLB animation needs a track or a mover, or a dolly{}",
                             AssetLabel(spec.name()),
                             spec.has_spline()  ? "; put a mover on this spline"
                             : spec.has_route() ? "; put a mover on this route"
                                                : "");
    }
    const auto track_kind =
        spec.track().rotation() ? GlbWriter::Kind::kRotationTrack : GlbWriter::Kind::kTrack;
    GlbClip& clip = clips.emplace_back();
    clip.kind = spec.has_mover()   ? GlbWriter::Kind::kMover
                : spec.has_dolly() ? GlbWriter::Kind::kCamera
                                   : track_kind;
    if (!CoversOnePassEvenly(job)) continue;
    auto last_key = LastKey(source, request.moment(), job, !spec.has_track());
    if (!last_key) return Forward(last_key);
    clip.last_key = std::move(*last_key);
  }
  return clips;
}

}  // namespace curvecast::cli
