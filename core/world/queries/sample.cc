#include "curvecast/core/world/queries/sample.h"

#include <cmath>

#include "curvecast/core/world/queries/subject.h"

namespace curvecast {
namespace {

Result<> Answer(const Snapshot& snapshot, const v1::SampleQuery& query, v1::Samples& out) {
  const auto subject = Subject::Find(snapshot, query.target());
  if (!subject) return Forward(subject);
  const auto sampling = subject->ReadSampling(query);
  if (!sampling) return Forward(sampling);
  const std::span<const double> at = Entries(query.at());
  for (size_t i = 0; i < at.size(); ++i) {
    if (!std::isfinite(at[i])) return subject->Refuse("at[{}]: must be finite, got {}", i, at[i]);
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

  v1::SampleResponse response;
  *response.mutable_stamp() = history.StampFor(**snapshot, request.moment());
  for (const v1::SampleQuery& query : request.queries()) {
    v1::SampleResult& result = *response.add_results();
    result.set_revision((*snapshot)->revision());
    if (auto answered = Answer(**snapshot, query, *result.mutable_samples()); !answered) {
      result.mutable_problem()->set_code(static_cast<int>(answered.error().code));
      result.mutable_problem()->set_message(answered.error().message);
    }
  }
  return response;
}

}  // namespace curvecast
