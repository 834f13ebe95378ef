#pragma once

// gRPC's side of each call. These only translate: the work is done by the Api.
//
// They use gRPC's synchronous API. With the callback API, gRPC 1.51 runs only two threads on a
// small machine, and after an idle second those sleep for 100 ms at a time.

#include "curvecast/server/api/api.h"
#include "curvecast/v1/service.grpc.pb.h"

namespace curvecast {

class CatalogService final : public v1::CatalogService::Service {
 public:
  explicit CatalogService(Api& api) : api_(api) {}

  grpc::Status Publish(grpc::ServerContext* context, const v1::PublishRequest* request,
                       v1::PublishResponse* response) override;
  grpc::Status Get(grpc::ServerContext* context, const v1::GetRequest* request,
                   v1::GetResponse* response) override;
  grpc::Status List(grpc::ServerContext* context, const v1::ListRequest* request,
                    v1::ListResponse* response) override;
  grpc::Status ListRevisions(grpc::ServerContext* context, const v1::ListRevisionsRequest* request,
                             v1::ListRevisionsResponse* response) override;
  grpc::Status Diff(grpc::ServerContext* context, const v1::DiffRequest* request,
                    v1::DiffResponse* response) override;
  grpc::Status Compact(grpc::ServerContext* context, const v1::CompactRequest* request,
                       v1::CompactResponse* response) override;

 private:
  Api& api_;
};

class QueryService final : public v1::QueryService::Service {
 public:
  explicit QueryService(Api& api) : api_(api) {}

  grpc::Status Sample(grpc::ServerContext* context, const v1::SampleRequest* request,
                      v1::SampleResponse* response) override;
  grpc::Status SampleScene(grpc::ServerContext* context, const v1::SampleSceneRequest* request,
                           v1::SampleSceneResponse* response) override;
  grpc::Status Events(grpc::ServerContext* context, const v1::EventsRequest* request,
                      v1::EventsResponse* response) override;
  grpc::Status Measure(grpc::ServerContext* context, const v1::MeasureRequest* request,
                       v1::MeasureResponse* response) override;
  grpc::Status Nearest(grpc::ServerContext* context, const v1::NearestRequest* request,
                       v1::NearestResponse* response) override;
  grpc::Status Bake(grpc::ServerContext* context, const v1::BakeRequest* request,
                    grpc::ServerWriter<v1::BakeResponse>* writer) override;
  grpc::Status Simplify(grpc::ServerContext* context, const v1::SimplifyRequest* request,
                        v1::SimplifyResponse* response) override;
  grpc::Status BakeRibbons(grpc::ServerContext* context, const v1::BakeRibbonsRequest* request,
                           grpc::ServerWriter<v1::BakeRibbonsResponse>* writer) override;
  grpc::Status StepCamera(grpc::ServerContext* context, const v1::StepCameraRequest* request,
                          v1::StepCameraResponse* response) override;
  grpc::Status BakeCamera(grpc::ServerContext* context, const v1::BakeCameraRequest* request,
                          grpc::ServerWriter<v1::BakeCameraResponse>* writer) override;

 private:
  Api& api_;
};

class SyncService final : public v1::SyncService::Service {
 public:
  explicit SyncService(Api& api) : api_(api) {}

  grpc::Status Watch(grpc::ServerContext* context, const v1::WatchRequest* request,
                     grpc::ServerWriter<v1::WatchResponse>* writer) override;
  grpc::Status Probe(grpc::ServerContext* context, const v1::ProbeRequest* request,
                     v1::ProbeResponse* response) override;
  grpc::Status GetStatus(grpc::ServerContext* context, const v1::GetStatusRequest* request,
                         v1::GetStatusResponse* response) override;

 private:
  Api& api_;
};

}  // namespace curvecast
