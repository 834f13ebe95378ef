#include "curvecast/server/rpc/services.h"

#include "curvecast/core/world/queries/bake.h"
#include "curvecast/core/world/queries/browse.h"
#include "curvecast/core/world/queries/measure.h"
#include "curvecast/core/world/queries/sample.h"

namespace curvecast {
namespace {

using grpc::ServerContext;
using grpc::Status;

template <typename Response>
Status Reply(Result<Response> result, Response* response) {
  if (!result) return ToStatus(result.error());
  *response = std::move(*result);
  return Status::OK;
}

}  // namespace

Status ToStatus(const Error& error) {
  return {static_cast<grpc::StatusCode>(error.code), error.message};
}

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

Status QueryService::Sample(ServerContext* /*context*/, const v1::SampleRequest* request,
                            v1::SampleResponse* response) {
  return Reply(curvecast::Sample(catalog_.Read(), *request), response);
}

Status QueryService::Measure(ServerContext* /*context*/, const v1::MeasureRequest* request,
                             v1::MeasureResponse* response) {
  return Reply(curvecast::Measure(catalog_.Read(), *request), response);
}

Status QueryService::Bake(ServerContext* /*context*/, const v1::BakeRequest* request,
                          grpc::ServerWriter<v1::BakeResponse>* writer) {
  // Write waits while the client is behind, and fails once the call is cancelled or out of time.
  const auto send = [&](const v1::BakeResponse& piece) -> Result<> {
    if (writer->Write(piece)) return {};
    return Fail(ErrorCode::kCancelled, "the bake was cancelled");
  };
  const auto done = curvecast::Bake(catalog_.Read(), *request, send);
  return done ? Status::OK : ToStatus(done.error());
}

}  // namespace curvecast
