#pragma once

#include <functional>
#include <span>
#include <string_view>
#include <vector>

#include "curvecast/core/world/queries/table.h"
#include "curvecast/core/world/sync/methods.h"
#include "curvecast/server/api/access/admission.h"
#include "curvecast/server/api/server_limits.h"

namespace curvecast {

class Api;
class Call;

// One row of the table of calls, which both ports, the tokens and the limits work from.
struct Route {
  const ServiceMethod* method;
  // What a token needs.
  Rule rule;
  // Hands `sink` the reply, or each piece of a stream. The request has been admitted.
  std::function<Result<>(Api&, const Call&, const Message& request, const MessageSink& sink)> run;
  // The fields of its request that list stored assets, by number.
  std::vector<int> asset_lists;
  // A limit of its own on the bytes of a request. May be null.
  Limit bytes = nullptr;
  // Whether a request may have fields that this version does not know.
  bool lenient = false;
  // Whether it changes the catalog. That is bulk work, and not for a read-only token.
  bool writes = false;
};

// One for each call of service.proto.
[[nodiscard]] std::span<const Route> Routes();

// The route of the call that service.proto names so, or null.
[[nodiscard]] const Route* FindRoute(std::string_view name);

}  // namespace curvecast
