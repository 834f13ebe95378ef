#pragma once

#include <grpcpp/impl/service_type.h>

#include "curvecast/server/api/api.h"

namespace curvecast {

// gRPC's side of every route. It only translates: the work is done by the Api.
//
// It uses gRPC's synchronous API. With the callback API, gRPC 1.51 runs only two threads on a small
// machine, and after an idle second those sleep for 100 ms at a time.
class RpcService final : public grpc::Service {
 public:
  // `api` must outlive this.
  explicit RpcService(Api& api);
};

}  // namespace curvecast
