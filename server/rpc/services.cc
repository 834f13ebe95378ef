#include "curvecast/server/rpc/services.h"

#include "curvecast/core/internal/stopped.h"

namespace curvecast {
namespace {

using grpc::ServerContext;
using grpc::Status;

class RpcCall final : public Call {
 public:
  explicit RpcCall(const ServerContext* context) : context_(context) {}

  [[nodiscard]] std::string peer() const override { return context_->peer(); }
  [[nodiscard]] bool cancelled() const override { return context_->IsCancelled(); }
  [[nodiscard]] std::optional<std::string_view> Header(std::string_view name) const override {
    const auto& headers = context_->client_metadata();
    const auto found = headers.find({name.data(), name.size()});
    if (found == headers.end()) return std::nullopt;
    return std::string_view(found->second.data(), found->second.size());
  }

 private:
  const ServerContext* context_;
};

template <typename Work>
Status Serve(Api& api, ServerContext* context, const google::protobuf::Message& request,
             const Work& work) {
  RpcCall call(context);
  const Result<> done = api.metrics().Count(
      request, [&] { return api.Admit(call, request).and_then([&] { return work(call); }); });
  if (const auto seen = api.SeenAfter(call)) {
    context->AddTrailingMetadata(std::string(kSeenHeader), *seen);
  }
  if (done) return Status::OK;
  return {static_cast<grpc::StatusCode>(done.error().code), done.error().message};
}

template <typename Method, typename Request, typename Response>
Status Answer(Api& api, Method method, ServerContext* context, const Request* request,
              Response* response) {
  return Serve(api, context, *request, [&](const Call& call) {
    return (api.*method)(call, *request).map([&](Response&& made) { *response = std::move(made); });
  });
}

template <typename Method, typename Request, typename Response>
Status Answer(Api& api, Method method, ServerContext* context, const Request* request,
              grpc::ServerWriter<Response>* writer) {
  // Writing waits while the client is behind, and fails once the call is cancelled or out of time.
  const auto sink = [writer](const Response& message) -> Result<> {
    if (writer->Write(message)) return {};
    return Stopped();
  };
  return Serve(api, context, *request,
               [&](const Call& call) { return (api.*method)(call, *request, sink); });
}

}  // namespace

Status CatalogService::Publish(ServerContext* context, const v1::PublishRequest* request,
                               v1::PublishResponse* response) {
  return Answer(api_, &Api::Publish, context, request, response);
}

Status CatalogService::Get(ServerContext* context, const v1::GetRequest* request,
                           v1::GetResponse* response) {
  return Answer(api_, &Api::Get, context, request, response);
}

Status CatalogService::List(ServerContext* context, const v1::ListRequest* request,
                            v1::ListResponse* response) {
  return Answer(api_, &Api::List, context, request, response);
}

Status CatalogService::ListRevisions(ServerContext* context,
                                     const v1::ListRevisionsRequest* request,
                                     v1::ListRevisionsResponse* response) {
  return Answer(api_, &Api::ListRevisions, context, request, response);
}

Status CatalogService::Diff(ServerContext* context, const v1::DiffRequest* request,
                            v1::DiffResponse* response) {
  return Answer(api_, &Api::Diff, context, request, response);
}

Status CatalogService::Compact(ServerContext* context, const v1::CompactRequest* request,
                               v1::CompactResponse* response) {
  return Answer(api_, &Api::Compact, context, request, response);
}

Status QueryService::Sample(ServerContext* context, const v1::SampleRequest* request,
                            v1::SampleResponse* response) {
  return Answer(api_, &Api::Sample, context, request, response);
}

Status QueryService::SampleScene(ServerContext* context, const v1::SampleSceneRequest* request,
                                 v1::SampleSceneResponse* response) {
  return Answer(api_, &Api::SampleScene, context, request, response);
}

Status QueryService::Events(ServerContext* context, const v1::EventsRequest* request,
                            v1::EventsResponse* response) {
  return Answer(api_, &Api::Events, context, request, response);
}

Status QueryService::Measure(ServerContext* context, const v1::MeasureRequest* request,
                             v1::MeasureResponse* response) {
  return Answer(api_, &Api::Measure, context, request, response);
}

Status QueryService::Nearest(ServerContext* context, const v1::NearestRequest* request,
                             v1::NearestResponse* response) {
  return Answer(api_, &Api::Nearest, context, request, response);
}

Status QueryService::Bake(ServerContext* context, const v1::BakeRequest* request,
                          grpc::ServerWriter<v1::BakeResponse>* writer) {
  return Answer(api_, &Api::Bake, context, request, writer);
}

Status QueryService::Simplify(ServerContext* context, const v1::SimplifyRequest* request,
                              v1::SimplifyResponse* response) {
  return Answer(api_, &Api::Simplify, context, request, response);
}

Status QueryService::BakeRibbons(ServerContext* context, const v1::BakeRibbonsRequest* request,
                                 grpc::ServerWriter<v1::BakeRibbonsResponse>* writer) {
  return Answer(api_, &Api::BakeRibbons, context, request, writer);
}

Status QueryService::StepCamera(ServerContext* context, const v1::StepCameraRequest* request,
                                v1::StepCameraResponse* response) {
  return Answer(api_, &Api::StepCamera, context, request, response);
}

Status QueryService::BakeCamera(ServerContext* context, const v1::BakeCameraRequest* request,
                                grpc::ServerWriter<v1::BakeCameraResponse>* writer) {
  return Answer(api_, &Api::BakeCamera, context, request, writer);
}

Status SyncService::Watch(ServerContext* context, const v1::WatchRequest* request,
                          grpc::ServerWriter<v1::WatchResponse>* writer) {
  return Answer(api_, &Api::Watch, context, request, writer);
}

Status SyncService::Probe(ServerContext* context, const v1::ProbeRequest* request,
                          v1::ProbeResponse* response) {
  return Answer(api_, &Api::Probe, context, request, response);
}

Status SyncService::GetStatus(ServerContext* context, const v1::GetStatusRequest* request,
                              v1::GetStatusResponse* response) {
  return Answer(api_, &Api::GetStatus, context, request, response);
}

}  // namespace curvecast
