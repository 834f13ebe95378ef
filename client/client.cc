#include "curvecast/client/client.h"

#include <chrono>
#include <random>
#include <thread>
#include <utility>

#include "curvecast/client/connection.h"

namespace curvecast {

using CatalogStub = v1::CatalogService::Stub;
using QueryStub = v1::QueryService::Stub;
using SyncStub = v1::SyncService::Stub;

Client::Client(ClientOptions options)
    : connection_(std::make_shared<Connection>(std::move(options))) {}

Result<v1::PublishResponse> Client::Publish(const v1::PublishRequest& request) const {
  // An id lets the publish be sent to another node without landing twice.
  if (connection_->has_several_nodes() && request.request_id().empty()) {
    v1::PublishRequest named = request;
    std::random_device random;
    named.set_request_id(
        fmt::format("{:08x}{:08x}{:08x}{:08x}", random(), random(), random(), random()));
    return Publish(named);
  }
  bool sent = false;
  auto published = connection_->Call(&CatalogStub::Publish, request, &sent);
  if (!published && sent &&
      (published.error().code == ErrorCode::kUnavailable ||
       published.error().code == ErrorCode::kDeadlineExceeded)) {
    published.error().message += ". The publish may have landed all the same";
  }
  return published;
}

Result<v1::GetResponse> Client::Get(const v1::GetRequest& request) const {
  return connection_->Call(&CatalogStub::Get, request);
}

Result<v1::ListResponse> Client::List(v1::ListRequest request) const {
  v1::ListResponse all;
  do {
    auto page = connection_->Call(&CatalogStub::List, request);
    if (!page) return page;
    request.set_page_token(page->next_page_token());
    page->clear_next_page_token();
    all.MergeFrom(*page);
  } while (!request.page_token().empty());
  return all;
}

Result<v1::ListRevisionsResponse> Client::ListRevisions(
    const v1::ListRevisionsRequest& request) const {
  return connection_->Call(&CatalogStub::ListRevisions, request);
}

Result<v1::DiffResponse> Client::Diff(const v1::DiffRequest& request) const {
  return connection_->Call(&CatalogStub::Diff, request);
}

Result<v1::CompactResponse> Client::Compact(const v1::CompactRequest& request) const {
  return connection_->Call(&CatalogStub::Compact, request);
}

Result<v1::SampleResponse> Client::Sample(const v1::SampleRequest& request) const {
  return connection_->Call(&QueryStub::Sample, request);
}

Result<v1::SampleSceneResponse> Client::SampleScene(const v1::SampleSceneRequest& request) const {
  return connection_->Call(&QueryStub::SampleScene, request);
}

Result<v1::EventsResponse> Client::Events(const v1::EventsRequest& request) const {
  return connection_->Call(&QueryStub::Events, request);
}

Result<v1::MeasureResponse> Client::Measure(const v1::MeasureRequest& request) const {
  return connection_->Call(&QueryStub::Measure, request);
}

Result<v1::NearestResponse> Client::Nearest(const v1::NearestRequest& request) const {
  return connection_->Call(&QueryStub::Nearest, request);
}

Result<> Client::Bake(const v1::BakeRequest& request,
                      const std::function<Result<>(const v1::BakeResponse&)>& on_piece) const {
  return connection_->Stream(&QueryStub::Bake, request, on_piece);
}

Result<v1::StepCameraResponse> Client::StepCamera(const v1::StepCameraRequest& request) const {
  return connection_->Call(&QueryStub::StepCamera, request);
}

Result<> Client::BakeCamera(
    const v1::BakeCameraRequest& request,
    const std::function<Result<>(const v1::BakeCameraResponse&)>& on_piece) const {
  return connection_->Stream(&QueryStub::BakeCamera, request, on_piece);
}

Result<> Client::BakeRibbons(
    const v1::BakeRibbonsRequest& request,
    const std::function<Result<>(const v1::BakeRibbonsResponse&)>& on_piece) const {
  return connection_->Stream(&QueryStub::BakeRibbons, request, on_piece);
}

Result<v1::SimplifyResponse> Client::Simplify(const v1::SimplifyRequest& request) const {
  return connection_->Call(&QueryStub::Simplify, request);
}

Result<> Client::Watch(const v1::WatchRequest& request,
                       const std::function<Result<>(const v1::WatchResponse&)>& on_message,
                       const std::stop_token& stop) const {
  return connection_->Stream(&SyncStub::Watch, request, on_message, stop);
}

Result<v1::ProbeResponse> Client::Probe(const v1::ProbeRequest& request) const {
  return connection_->Call(&SyncStub::Probe, request);
}

Result<v1::GetStatusResponse> Client::GetStatus() const {
  return connection_->Call(&SyncStub::GetStatus, v1::GetStatusRequest());
}

void WaitUntilInEffect(const v1::PublishResponse& published) {
  // The stamp was read before the reply left, so this wait is never too short.
  std::this_thread::sleep_for(std::chrono::duration<double, std::milli>(
      published.effect_ms() - published.stamp().server_ms()));
}

}  // namespace curvecast
