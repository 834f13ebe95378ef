#pragma once

#include <google/protobuf/message.h>

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "curvecast/core/world/queries/table.h"
#include "curvecast/server/api/access/tokens.h"
#include "curvecast/server/catalog/catalog.h"
#include "curvecast/v1/late.pb.h"
#include "curvecast/v1/probe.pb.h"

namespace curvecast {

// The terms on which a call with a token goes ahead.
struct Admission {
  // As it was when the call came.
  const Grant& grant;
  std::shared_ptr<const Grant> grant_owner;
  // What the request was checked against, and so must be answered from. Empty if any will do.
  std::optional<History> history;
  // What to answer in place of the request, of the same type. May be null.
  std::unique_ptr<google::protobuf::Message> request;
  // For a listing whose prefix has several of the grant's under it: those, for ListAcross.
  std::vector<std::string> prefixes;
};

class Gate;

// What a call asks of a token. It fails with kPermissionDenied if the grant falls short.
using Rule = Result<> (*)(Gate& gate, const Message& request);

[[nodiscard]] Rule RuleFor(Reads reads);
[[nodiscard]] Result<> AnyTokenRule(Gate& gate, const Message& request);
// These are each for the request of their name.
[[nodiscard]] Result<> PublishRule(Gate& gate, const Message& request);
[[nodiscard]] Result<> CompactRule(Gate& gate, const Message& request);
[[nodiscard]] Result<> WatchRule(Gate& gate, const Message& request);
[[nodiscard]] Result<> ProbeRule(Gate& gate, const Message& request);

[[nodiscard]] Result<Admission> Authorize(Rule rule, const std::shared_ptr<const Grant>& grant,
                                          const Catalog& catalog, const Limits& limits,
                                          const Message& request);

// Each takes out of a reply what a limited grant may not see.
void Redact(const Grant& grant, v1::ListRevisionsResponse& response);
void Redact(const Grant& grant, v1::GetStatusResponse& response);
void Redact(const Grant& grant, v1::ListLateResponse& response);

// Fails if a listing through an overlay may tell of what the grant may not read. Its page token
// can choose the revision, so this follows the answer.
[[nodiscard]] Result<> CheckListed(const Grant& grant, const History& history,
                                   const v1::ListRequest& request,
                                   const v1::ListResponse& response);

}  // namespace curvecast
