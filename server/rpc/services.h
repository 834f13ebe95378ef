#pragma once

// gRPC's side of each call. These only translate: the work is done by the catalog and the world.
//
// They use gRPC's synchronous API. With the callback API, gRPC 1.51 runs only two threads on a
// small machine, and after an idle second those sleep for 100 ms at a time.

#include "curvecast/server/catalog/catalog.h"
#include "curvecast/v1/service.grpc.pb.h"

namespace curvecast {

[[nodiscard]] grpc::Status ToStatus(const Error& error);

class CatalogService final : public v1::CatalogService::Service {
 public:
  explicit CatalogService(Catalog& catalog) : catalog_(catalog) {}

  grpc::Status Publish(grpc::ServerContext* context, const v1::PublishRequest* request,
                       v1::PublishResponse* response) override;
  grpc::Status Get(grpc::ServerContext* context, const v1::GetRequest* request,
                   v1::GetResponse* response) override;
  grpc::Status List(grpc::ServerContext* context, const v1::ListRequest* request,
                    v1::ListResponse* response) override;

 private:
  Catalog& catalog_;
};

class QueryService final : public v1::QueryService::Service {
 public:
  explicit QueryService(const Catalog& catalog) : catalog_(catalog) {}

  grpc::Status Sample(grpc::ServerContext* context, const v1::SampleRequest* request,
                      v1::SampleResponse* response) override;
  grpc::Status Measure(grpc::ServerContext* context, const v1::MeasureRequest* request,
                       v1::MeasureResponse* response) override;
  grpc::Status Bake(grpc::ServerContext* context, const v1::BakeRequest* request,
                    grpc::ServerWriter<v1::BakeResponse>* writer) override;

 private:
  const Catalog& catalog_;
};

}  // namespace curvecast
