#include "curvecast/server/api/api.h"

#include <algorithm>
#include <array>
#include <thread>

#include "curvecast/core/world/known_fields.h"
#include "curvecast/core/world/queries/bake.h"
#include "curvecast/core/world/queries/browse.h"
#include "curvecast/core/world/queries/camera.h"
#include "curvecast/core/world/queries/diff.h"
#include "curvecast/core/world/queries/events.h"
#include "curvecast/core/world/queries/measure.h"
#include "curvecast/core/world/queries/nearest.h"
#include "curvecast/core/world/queries/ribbons.h"
#include "curvecast/core/world/queries/sample.h"
#include "curvecast/core/world/queries/scene.h"
#include "curvecast/core/world/queries/simplify.h"
#include "curvecast/core/world/sync/token.h"
#include "curvecast/server/api/access/limited_publish.h"
#include "curvecast/server/api/low_priority_stream.h"
#include "curvecast/server/api/request_size.h"
#include "curvecast/server/catalog/cancellable.h"
#include "curvecast/server/catalog/revisions.h"
#include "curvecast/server/catalog/status.h"
#include "curvecast/server/catalog/watch.h"

namespace curvecast {
namespace {

template <typename T, typename... Each>
Result<T> Flagged(Result<T> result, Each... limits) {
  if (!result) NameFlags(result.error(), std::array<Limit, sizeof...(limits)>{limits...});
  return result;
}

// `make` takes a sink and a stop token.
// It must not read the catalog, whose lock every sample needs.
template <typename Response, typename Make>
Result<> StreamAtLowPriority(Places& places, const Call& call, const Api::Sink<Response>& sink,
                             const Make& make) {
  return places.Run([&] {
    const std::stop_source stop;
    return LowPriorityStream<Response>::Run(
        [&](const auto& made) { return make(made, stop.get_token()); }, sink,
        [&] { return call.cancelled(); }, stop);
  });
}

// Sending takes about a core, so only a batch gets them all. Each thread holds several pieces.
int ThreadsFor(const v1::BakeRequest& request) {
  constexpr int kMost = 16;
  const auto cores = static_cast<int>(std::thread::hardware_concurrency());
  return std::clamp(request.jobs_size() > 1 ? cores : cores - 1, 1, kMost);
}

}  // namespace

Result<> Api::Authenticate(const Call& call) const {
  if (!tokens_) return {};
  return tokens_->Find(call.Header(kAuthorizationHeader)).map([](const Grant*) {});
}

Result<> Api::Admit(Call& call, const google::protobuf::Message& request) {
  const auto ready = [&] {
    // A newer replica may report more of itself, and must still get the time.
    const bool is_probe = request.GetDescriptor() == v1::ProbeRequest::descriptor();
    return CheckRequestSize(request, limits_)
        .and_then([&] { return is_probe ? Result<>() : CheckFieldsKnown(request); })
        .and_then([&] { return ReachSeen(call); });
  };
  if (!tokens_) return ready();
  const auto grant = tokens_->Find(call.Header(kAuthorizationHeader));
  if (!grant) return Forward(grant);
  if (auto ok = ready(); !ok) return ok;
  return Authorize(**grant, catalog_, limits_, request).map([&](Admission&& admission) {
    call.admission_ = std::make_shared<Admission>(std::move(admission));
  });
}

History Api::HistoryFor(const Call& call) const {
  return call.admission_ && call.admission_->history ? *call.admission_->history : catalog_.Read();
}

const Grant* Api::LimitOf(const Call& call) {
  return call.admission_ && call.admission_->grant.limited() ? &call.admission_->grant : nullptr;
}

Result<> Api::ReachSeen(const Call& call) {
  const auto seen = call.Header(kSeenHeader);
  if (!seen || !catalog_.is_shared()) return {};
  if (const auto mark = CommitMark::Parse(*seen)) return catalog_.Reach(*mark);
  return InvalidArgument("{}: must be REVISION or REVISION-COMMIT_ID", kSeenHeader);
}

std::optional<std::string> Api::SeenAfter(const Call& call) const {
  if (!catalog_.is_shared() || (!call.admission_ && !Authenticate(call))) return std::nullopt;
  const SnapshotPtr newest = catalog_.Read().timeline->newest();
  std::string text = CommitMark{newest->revision(), newest->header().commit_id()}.Text();
  if (text == call.Header(kSeenHeader)) return std::nullopt;
  return text;
}

Result<v1::PublishResponse> Api::Publish(const Call& call, const v1::PublishRequest& request) {
  const auto cancelled = [&] { return call.cancelled(); };
  if (const Grant* limit = LimitOf(call)) {
    return PublishLimited(catalog_, *limit, Admitted(call, request), cancelled);
  }
  return catalog_.Publish(request, cancelled);
}

Result<v1::GetResponse> Api::Get(const Call& call, const v1::GetRequest& request) {
  return Flagged(curvecast::Get(HistoryFor(call), request, limits_), &Limits::get_bytes);
}

Result<v1::ListResponse> Api::List(const Call& call, const v1::ListRequest& request) {
  return curvecast::List(HistoryFor(call), Admitted(call, request));
}

Result<v1::ListRevisionsResponse> Api::ListRevisions(const Call& call,
                                                     const v1::ListRevisionsRequest& request) {
  auto response = curvecast::ListRevisions(catalog_, Admitted(call, request));
  if (response && LimitOf(call) != nullptr) Redact(*LimitOf(call), *response);
  return response;
}

Result<v1::DiffResponse> Api::Diff(const Call& call, const v1::DiffRequest& request) {
  return curvecast::Diff(HistoryFor(call), Admitted(call, request));
}

Result<v1::CompactResponse> Api::Compact(const Call& /*call*/, const v1::CompactRequest& request) {
  return catalog_.Compact(request);
}

Result<v1::SampleResponse> Api::Sample(const Call& call, const v1::SampleRequest& request) {
  return Flagged(curvecast::Sample(HistoryFor(call), request, limits_), &Limits::samples_per_call,
                 &Limits::items_per_query);
}

Result<v1::SampleSceneResponse> Api::SampleScene(const Call& call,
                                                 const v1::SampleSceneRequest& request) {
  return Flagged(curvecast::SampleScene(HistoryFor(call), Admitted(call, request), limits_),
                 &Limits::samples_per_call, &Limits::items_per_query);
}

Result<v1::EventsResponse> Api::Events(const Call& call, const v1::EventsRequest& request) {
  return Flagged(curvecast::Events(HistoryFor(call), Admitted(call, request), limits_),
                 &Limits::events_per_call, &Limits::revisions_per_window, &Limits::items_per_query);
}

Result<v1::MeasureResponse> Api::Measure(const Call& call, const v1::MeasureRequest& request) {
  return curvecast::Measure(HistoryFor(call), request);
}

Result<v1::NearestResponse> Api::Nearest(const Call& call, const v1::NearestRequest& request) {
  return Flagged(curvecast::Nearest(HistoryFor(call), request, limits_), &Limits::samples_per_call);
}

Result<> Api::Bake(const Call& call, const v1::BakeRequest& request,
                   const Sink<v1::BakeResponse>& sink) {
  const History history = HistoryFor(call);
  if (!IsLargeBake(history, request)) {
    return Flagged(curvecast::Bake(history, request, sink, 1, limits_), &Limits::samples_per_bake,
                   &Limits::items_per_query);
  }
  return StreamAtLowPriority(bulk_calls_, call, sink, [&](const auto& made, const auto& stop) {
    return Flagged(curvecast::Bake(history, request, made, ThreadsFor(request), limits_, stop),
                   &Limits::samples_per_bake, &Limits::evaluations_per_bake,
                   &Limits::items_per_query);
  });
}

Result<v1::SimplifyResponse> Api::Simplify(const Call& call, const v1::SimplifyRequest& request) {
  const History history = HistoryFor(call);
  return bulk_calls_.Run([&] {
    return RunCancellable(
        [&] { return call.cancelled(); },
        [&](const auto& stop) { return curvecast::Simplify(history, request, stop); });
  });
}

Result<> Api::BakeRibbons(const Call& call, const v1::BakeRibbonsRequest& request,
                          const Sink<v1::BakeRibbonsResponse>& sink) {
  const History history = HistoryFor(call);
  return StreamAtLowPriority(bulk_calls_, call, sink, [&](const auto& made, const auto& stop) {
    return Flagged(curvecast::BakeRibbons(history, request, made, limits_, stop),
                   &Limits::sections_per_ribbon);
  });
}

Result<v1::StepCameraResponse> Api::StepCamera(const Call& call,
                                               const v1::StepCameraRequest& request) {
  return Flagged(curvecast::StepCamera(HistoryFor(call), request, limits_),
                 &Limits::camera_frames_per_call);
}

Result<> Api::BakeCamera(const Call& call, const v1::BakeCameraRequest& request,
                         const Sink<v1::BakeCameraResponse>& sink) {
  const History history = HistoryFor(call);
  return StreamAtLowPriority(bulk_calls_, call, sink, [&](const auto& made, const auto& /*stop*/) {
    return Flagged(curvecast::BakeCamera(history, request, made, limits_),
                   &Limits::samples_per_bake);
  });
}

Result<> Api::Watch(const Call& call, const v1::WatchRequest& request,
                    const Sink<v1::WatchResponse>& sink) {
  return watches_.Run([&] {
    return curvecast::Watch(catalog_, watchers_, Admitted(call, request), call.peer(), sink,
                            [&] { return call.cancelled(); });
  });
}

Result<v1::ProbeResponse> Api::Probe(const Call& call, const v1::ProbeRequest& request) {
  v1::ProbeResponse response;
  response.set_receive_ms(catalog_.NowMs());
  if (const uint64_t id = Admitted(call, request).watcher_id(); id != 0) {
    watchers_.Report(id, request.report());
  }
  response.set_send_ms(catalog_.NowMs());
  return response;
}

Result<v1::GetStatusResponse> Api::GetStatus(const Call& call,
                                             const v1::GetStatusRequest& /*request*/) {
  auto response = curvecast::GetStatus(catalog_, watchers_);
  if (response && LimitOf(call) != nullptr) Redact(*LimitOf(call), *response);
  return response;
}

}  // namespace curvecast
