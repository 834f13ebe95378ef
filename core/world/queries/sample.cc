#include "curvecast/core/world/queries/sample.h"

#include <algorithm>
#include <cmath>

#include "curvecast/core/internal/meter.h"
#include "curvecast/core/world/assets/dolly_asset.h"
#include "curvecast/core/world/playback/playback.h"
#include "curvecast/core/world/queries/subject.h"

namespace curvecast {
namespace {

Result<> AnswerAt(const Subject& subject, const Sampling& sampling, std::span<const double> at,
                  v1::Samples& out) {
  for (size_t i = 0; i < at.size(); ++i) {
    if (!std::isfinite(at[i])) return subject.Refuse("at[{}]: must be finite, got {}", i, at[i]);
  }
  out.set_count(at.size());
  subject.asset().Sample(sampling, at, out);
  return {};
}

Result<> AnswerNow(const Subject& subject, const Sampling& sampling, const History& history,
                   const Scene& scene, v1::Samples& out) {
  const auto playback = Playback::Of(history, scene, subject.target());
  if (!playback) return Forward(playback);
  return playback->AppendTo(sampling, out);
}

// `scene` is used only if the query is for now. `total` counts the call's samples, with one for
// each row of the queries from this one on.
Result<> Answer(const Result<Subject>& subject, const History& history, const Scene& scene,
                const v1::SampleQuery& query, const Limits& limits, size_t& total,
                v1::Samples& out) {
  if (!subject) return Forward(subject);
  auto sampling = subject->ReadSampling(query);
  if (!sampling) return Forward(sampling);
  const auto look_at = ReadOptionalPoint("look_at", query.look_at());
  if (!look_at) return subject->Refuse("{}", look_at.error().message);
  if (*look_at && !subject->spec().has_dolly())
    return subject->Refuse("look_at: is for a dolly, and this is a {}", subject->asset().kind());
  sampling->look_at = *look_at;
  out.set_dimensions(subject->asset().dimensions());
  internal::Hold(sampling->columns.BytesOf(query.at_size() + 1, subject->asset().dimensions()));
  const size_t more = std::max(1, query.at_size()) * (subject->asset().SamplesInRow(*sampling) - 1);
  if (auto ok = CheckSampleCount(total + more, limits); !ok) return Forward(ok, "nodes");
  total += more;
  internal::Hold(2 * sampling->columns.BytesOf(more, 3));
  if (!query.now()) return AnswerAt(*subject, *sampling, Entries(query.at()), out);
  if (!query.at().empty()) return subject->Refuse("now: cannot go with `at`");
  return AnswerNow(*subject, *sampling, history, scene, out);
}

Result<> PrepareStates(const History& history, const Scene& scene,
                       const v1::SampleRequest& request) {
  if (scene.clock.empty()) return {};
  std::vector<const Entry*> played;
  for (const v1::SampleQuery& query : request.queries()) {
    const EntryPtr& entry = scene.content->Find(query.target().name());
    if (entry && query.now()) played.push_back(entry.get());
  }
  return history.PrepareStates(scene, played);
}

}  // namespace

Result<> SampleInto(const History& history, const v1::SampleRequest& request, const Limits& limits,
                    v1::SampleResponse& response) {
  size_t total = 0;
  for (const v1::SampleQuery& query : request.queries()) total += std::max(1, query.at_size());
  if (auto ok = CheckSampleCount(total, limits); !ok) return Forward(ok, "queries");
  const auto snapshot = history.Choose(request.moment());
  if (!snapshot) return Forward(snapshot);

  const auto& queries = request.queries();
  const auto is_for_now = [](const v1::SampleQuery& query) { return query.now(); };
  Result<Scene> scene;
  if (std::any_of(queries.begin(), queries.end(), is_for_now))
    scene = history.SceneAt(request.moment());
  if (!scene) return Forward(scene);
  if (auto ok = PrepareStates(history, *scene, request); !ok) return Forward(ok);

  const bool all_for_now =
      scene->content && std::all_of(queries.begin(), queries.end(), is_for_now);
  *response.mutable_stamp() =
      history.StampFor(all_for_now ? *scene->content : **snapshot, request.moment());
  ItemBudget budget(limits);
  for (const v1::SampleQuery& query : queries) {
    const Snapshot& used = query.now() ? *scene->content : **snapshot;
    internal::Spend(10);
    internal::Hold(sizeof(v1::SampleResult) + sizeof(v1::Samples));
    v1::SampleResult& result = *response.add_results();
    result.set_revision(used.revision());
    const auto subject = Subject::Find(used, query.target());
    if (auto ok = budget.Spend(subject ? subject->compiled_items() : 0); !ok) return Forward(ok);
    const auto answered =
        Answer(subject, history, *scene, query, limits, total, *result.mutable_samples());
    if (!answered) *result.mutable_problem() = ToProblem(answered.error());
  }
  return {};
}

}  // namespace curvecast
