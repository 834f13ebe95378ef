#pragma once

#include <google/protobuf/message.h>

#include <memory>
#include <optional>

#include "curvecast/core/world/queries/limits.h"
#include "curvecast/server/api/access/tokens.h"
#include "curvecast/server/catalog/catalog.h"
#include "curvecast/v1/probe.pb.h"

namespace curvecast {

// The terms on which a call with a token goes ahead.
struct Admission {
  const Grant& grant;
  // What the request was checked against, and so must be answered from. Empty if any will do.
  std::optional<History> history;
  // What to answer in place of the request, of the same type. May be null.
  std::unique_ptr<google::protobuf::Message> request;
};

// Applies the rule for the request's type. Fails with kPermissionDenied if the grant does not
// allow the request, or if its type has no rule.
[[nodiscard]] Result<Admission> Authorize(const Grant& grant, const Catalog& catalog,
                                          const Limits& limits,
                                          const google::protobuf::Message& request);

// Each takes out of a reply what a limited grant may not see.
void Redact(const Grant& grant, v1::ListRevisionsResponse& response);
void Redact(const Grant& grant, v1::GetStatusResponse& response);

}  // namespace curvecast
