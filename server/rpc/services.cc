#include "curvecast/server/rpc/services.h"

namespace curvecast {
namespace {

using grpc::ServerContext;
using grpc::Status;

class RpcCall final : public Call {
 public:
  explicit RpcCall(const ServerContext* context) : context_(context) {}

  [[nodiscard]] std::string peer() const override { return context_->peer(); }
  [[nodiscard]] bool cancelled() const override { return context_->IsCancelled(); }

 private:
  const ServerContext* context_;
};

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

}  // namespace

Status CatalogService::Publish(ServerContext* context, const v1::PublishRequest* request,
                               v1::PublishResponse* response) {
  return Reply(api_.Publish(RpcCall(context), *request), response);
}

Status CatalogService::Get(ServerContext* context, const v1::GetRequest* request,
                           v1::GetResponse* response) {
  return Reply(api_.Get(RpcCall(context), *request), response);
}

Status CatalogService::List(ServerContext* context, const v1::ListRequest* request,
                            v1::ListResponse* response) {
  return Reply(api_.List(RpcCall(context), *request), response);
}

Status CatalogService::ListRevisions(ServerContext* context,
                                     const v1::ListRevisionsRequest* request,
                                     v1::ListRevisionsResponse* response) {
  return Reply(api_.ListRevisions(RpcCall(context), *request), response);
}

Status CatalogService::Diff(ServerContext* context, const v1::DiffRequest* request,
                            v1::DiffResponse* response) {
  return Reply(api_.Diff(RpcCall(context), *request), response);
}

Status CatalogService::Compact(ServerContext* context, const v1::CompactRequest* request,
                               v1::CompactResponse* response) {
  return Reply(api_.Compact(RpcCall(context), *request), response);
}

Status QueryService::Sample(ServerContext* context, const v1::SampleRequest* request,
                            v1::SampleResponse* response) {
  return Reply(api_.Sample(RpcCall(context), *request), response);
}

Status QueryService::SampleScene(ServerContext* context, const v1::SampleSceneRequest* request,
                                 v1::SampleSceneResponse* response) {
  return Reply(api_.SampleScene(RpcCall(context), *request), response);
}

Status QueryService::Events(ServerContext* context, const v1::EventsRequest* request,
                            v1::EventsResponse* response) {
  return Reply(api_.Events(RpcCall(context), *request), response);
}

Status QueryService::Measure(ServerContext* context, const v1::MeasureRequest* request,
                             v1::MeasureResponse* response) {
  return Reply(api_.Measure(RpcCall(context), *request), response);
}

Status QueryService::Nearest(ServerContext* context, const v1::NearestRequest* request,
                             v1::NearestResponse* response) {
  return Reply(api_.Nearest(RpcCall(context), *request), response);
}

Status QueryService::Bake(ServerContext* context, const v1::BakeRequest* request,
                          grpc::ServerWriter<v1::BakeResponse>* writer) {
  return ToStatus(api_.Bake(RpcCall(context), *request, SinkFor(writer)));
}

Status QueryService::Simplify(ServerContext* context, const v1::SimplifyRequest* request,
                              v1::SimplifyResponse* response) {
  return Reply(api_.Simplify(RpcCall(context), *request), response);
}

Status QueryService::BakeRibbons(ServerContext* context, const v1::BakeRibbonsRequest* request,
                                 grpc::ServerWriter<v1::BakeRibbonsResponse>* writer) {
  return ToStatus(api_.BakeRibbons(RpcCall(context), *request, SinkFor(writer)));
}

Status QueryService::StepCamera(ServerContext* context, const v1::StepCameraRequest* request,
                                v1::StepCameraResponse* response) {
  return Reply(api_.StepCamera(RpcCall(context), *request), response);
}

Status QueryService::BakeCamera(ServerContext* context, const v1::BakeCameraRequest* request,
                                grpc::ServerWriter<v1::BakeCameraResponse>* writer) {
  return ToStatus(api_.BakeCamera(RpcCall(context), *request, SinkFor(writer)));
}

Status SyncService::Watch(ServerContext* context, const v1::WatchRequest* request,
                          grpc::ServerWriter<v1::WatchResponse>* writer) {
  return ToStatus(api_.Watch(RpcCall(context), *request, SinkFor(writer)));
}

Status SyncService::Probe(ServerContext* context, const v1::ProbeRequest* request,
                          v1::ProbeResponse* response) {
  return Reply(api_.Probe(RpcCall(context), *request), response);
}

Status SyncService::GetStatus(ServerContext* context, const v1::StatusRequest* request,
                              v1::StatusResponse* response) {
  return Reply(api_.GetStatus(RpcCall(context), *request), response);
}

}  // namespace curvecast
