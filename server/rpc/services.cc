#include "curvecast/server/rpc/services.h"

#include <algorithm>
#include <thread>

#include "curvecast/core/world/low_priority.h"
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
#include "curvecast/server/catalog/revisions.h"
#include "curvecast/server/catalog/watch.h"
#include "curvecast/server/rpc/low_priority_stream.h"

namespace curvecast {
namespace {

using grpc::ServerContext;
using grpc::Status;

template <typename T>
Status ToStatus(const Result<T>& result) {
  if (result) return Status::OK;
  return {static_cast<grpc::StatusCode>(result.error().code), result.error().message};
}

template <typename Response>
Status Reply(Result<Response> result, Response* response) {
  if (result) *response = std::move(*result);
  return ToStatus(result);
}

// Writing waits while the client is behind, and fails once the call is cancelled or out of time.
template <typename Response>
auto SinkFor(grpc::ServerWriter<Response>* writer) {
  return [writer](const Response& message) -> Result<> {
    if (writer->Write(message)) return {};
    return Fail(ErrorCode::kCancelled, "the call was cancelled");
  };
}

// `make` takes a sink. It must not read the catalog, whose lock every sample needs.
template <typename Response, typename Make>
Status StreamAtLowPriority(grpc::ServerWriter<Response>* writer, const Make& make) {
  return ToStatus(LowPriorityStream<Response>::Run(make, SinkFor(writer)));
}

// Sending takes about a core, so only a batch gets them all. Each thread holds several pieces.
int ThreadsFor(const v1::BakeRequest& request) {
  constexpr int kMost = 16;
  const auto cores = static_cast<int>(std::thread::hardware_concurrency());
  return std::clamp(request.jobs_size() > 1 ? cores : cores - 1, 1, kMost);
}

}  // namespace

Status CatalogService::Publish(ServerContext* context, const v1::PublishRequest* request,
                               v1::PublishResponse* response) {
  return Reply(catalog_.Publish(*request, [&] { return context->IsCancelled(); }), response);
}

Status CatalogService::Get(ServerContext* /*context*/, const v1::GetRequest* request,
                           v1::GetResponse* response) {
  return Reply(curvecast::Get(catalog_.Read(), *request), response);
}

Status CatalogService::List(ServerContext* /*context*/, const v1::ListRequest* request,
                            v1::ListResponse* response) {
  return Reply(curvecast::List(catalog_.Read(), *request), response);
}

Status CatalogService::ListRevisions(ServerContext* /*context*/,
                                     const v1::ListRevisionsRequest* request,
                                     v1::ListRevisionsResponse* response) {
  return Reply(curvecast::ListRevisions(catalog_, *request), response);
}

Status CatalogService::Diff(ServerContext* /*context*/, const v1::DiffRequest* request,
                            v1::DiffResponse* response) {
  return Reply(curvecast::Diff(catalog_.Read(), *request), response);
}

Status CatalogService::Compact(ServerContext* /*context*/, const v1::CompactRequest* request,
                               v1::CompactResponse* response) {
  return Reply(catalog_.Compact(*request), response);
}

Status QueryService::Sample(ServerContext* /*context*/, const v1::SampleRequest* request,
                            v1::SampleResponse* response) {
  return Reply(curvecast::Sample(catalog_.Read(), *request), response);
}

Status QueryService::SampleScene(ServerContext* /*context*/, const v1::SampleSceneRequest* request,
                                 v1::SampleSceneResponse* response) {
  return Reply(curvecast::SampleScene(catalog_.Read(), *request), response);
}

Status QueryService::Events(ServerContext* /*context*/, const v1::EventsRequest* request,
                            v1::EventsResponse* response) {
  return Reply(curvecast::Events(catalog_.Read(), *request), response);
}

Status QueryService::Measure(ServerContext* /*context*/, const v1::MeasureRequest* request,
                             v1::MeasureResponse* response) {
  return Reply(curvecast::Measure(catalog_.Read(), *request), response);
}

Status QueryService::Nearest(ServerContext* /*context*/, const v1::NearestRequest* request,
                             v1::NearestResponse* response) {
  return Reply(curvecast::Nearest(catalog_.Read(), *request), response);
}

Status QueryService::Bake(ServerContext* /*context*/, const v1::BakeRequest* request,
                          grpc::ServerWriter<v1::BakeResponse>* writer) {
  const History history = catalog_.Read();
  if (!IsLargeBake(history, *request)) {
    return ToStatus(curvecast::Bake(history, *request, SinkFor(writer)));
  }
  return StreamAtLowPriority(writer, [&](const auto& sink) {
    return curvecast::Bake(history, *request, sink, ThreadsFor(*request));
  });
}

Status QueryService::Simplify(ServerContext* /*context*/, const v1::SimplifyRequest* request,
                              v1::SimplifyResponse* response) {
  const History history = catalog_.Read();
  auto simplified = StartAtLowPriority([&] { return curvecast::Simplify(history, *request); });
  return Reply(simplified.get(), response);
}

Status QueryService::BakeRibbons(ServerContext* /*context*/, const v1::BakeRibbonsRequest* request,
                                 grpc::ServerWriter<v1::BakeRibbonsResponse>* writer) {
  const History history = catalog_.Read();
  return StreamAtLowPriority(
      writer, [&](const auto& sink) { return curvecast::BakeRibbons(history, *request, sink); });
}

Status QueryService::StepCamera(ServerContext* /*context*/, const v1::StepCameraRequest* request,
                                v1::StepCameraResponse* response) {
  return Reply(curvecast::StepCamera(catalog_.Read(), *request), response);
}

Status QueryService::BakeCamera(ServerContext* /*context*/, const v1::BakeCameraRequest* request,
                                grpc::ServerWriter<v1::BakeCameraResponse>* writer) {
  const History history = catalog_.Read();
  return StreamAtLowPriority(
      writer, [&](const auto& sink) { return curvecast::BakeCamera(history, *request, sink); });
}

Status SyncService::Watch(ServerContext* context, const v1::WatchRequest* request,
                          grpc::ServerWriter<v1::WatchResponse>* writer) {
  return ToStatus(
      curvecast::Watch(catalog_, watchers_, *request, context->peer(), SinkFor(writer)));
}

Status SyncService::Probe(ServerContext* /*context*/, const v1::ProbeRequest* request,
                          v1::ProbeResponse* response) {
  response->set_receive_ms(catalog_.NowMs());
  if (request->watcher_id() != 0) watchers_.Report(request->watcher_id(), request->report());
  response->set_send_ms(catalog_.NowMs());
  return Status::OK;
}

Status SyncService::GetStatus(ServerContext* /*context*/, const v1::StatusRequest* /*request*/,
                              v1::StatusResponse* response) {
  return Reply(curvecast::GetStatus(catalog_, watchers_), response);
}

}  // namespace curvecast
