#include "curvecast/core/world/queries/sample.h"

#include <algorithm>
#include <cmath>

#include "curvecast/core/world/assets/clock_asset.h"
#include "curvecast/core/world/queries/subject.h"

namespace curvecast {
namespace {

// `scene` is null unless the query is for now.
Result<> Answer(const Snapshot& snapshot, const Scene* scene, const v1::SampleQuery& query,
                v1::Samples& out) {
  const auto subject = Subject::Find(snapshot, query.target());
  if (!subject) return Forward(subject);
  const auto sampling = subject->ReadSampling(query);
  if (!sampling) return Forward(sampling);

  std::span<const double> at = Entries(query.at());
  for (size_t i = 0; i < at.size(); ++i) {
    if (!std::isfinite(at[i])) return subject->Refuse("at[{}]: must be finite, got {}", i, at[i]);
  }
  double time_ms = 0;
  if (scene != nullptr) {
    if (!at.empty()) return subject->Refuse("now: cannot go with `at`");
    if (sampling->axis != v1::Axis::TIME_MS) {
      return subject->Refuse("now: a {} does not change with time", subject->asset().kind());
    }
    const auto clock = scene->ClockFor(subject->spec());
    if (!clock) return Forward(clock);
    time_ms = ReadClock(**clock, scene->server_ms);
    at = {&time_ms, 1};
  }
  out.set_count(at.size());
  out.set_dimensions(subject->asset().dimensions());
  subject->asset().Sample(*sampling, at, out);
  return {};
}

}  // namespace

Result<v1::SampleResponse> Sample(const History& history, const v1::SampleRequest& request,
                                  const Limits& limits) {
  size_t total = 0;
  for (const v1::SampleQuery& query : request.queries()) total += std::max(1, query.at_size());
  if (total > limits.samples_per_call) {
    return Fail(ErrorCode::kResourceExhausted,
                "queries: at most {} samples in one call, got {}; split the call, or bake",
                limits.samples_per_call, total);
  }
  const auto snapshot = history.Choose(request.moment());
  if (!snapshot) return Forward(snapshot);

  const auto& queries = request.queries();
  const auto is_for_now = [](const v1::SampleQuery& query) { return query.now(); };
  Result<Scene> scene;
  if (std::any_of(queries.begin(), queries.end(), is_for_now))
    scene = history.SceneAt(request.moment());
  if (!scene) return Forward(scene);

  v1::SampleResponse response;
  const bool all_for_now =
      scene->content && std::all_of(queries.begin(), queries.end(), is_for_now);
  *response.mutable_stamp() =
      history.StampFor(all_for_now ? *scene->content : **snapshot, request.moment());
  for (const v1::SampleQuery& query : queries) {
    const Snapshot& used = query.now() ? *scene->content : **snapshot;
    v1::SampleResult& result = *response.add_results();
    result.set_revision(used.revision());
    const auto answered =
        Answer(used, query.now() ? &*scene : nullptr, query, *result.mutable_samples());
    if (!answered) {
      result.mutable_problem()->set_code(static_cast<int>(answered.error().code));
      result.mutable_problem()->set_message(answered.error().message);
    }
  }
  return response;
}

}  // namespace curvecast
