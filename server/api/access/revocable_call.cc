#include "curvecast/server/api/access/revocable_call.h"

#include <algorithm>

#include "curvecast/core/world/assets/name.h"
#include "curvecast/v1/watch.pb.h"

namespace curvecast {

RevocableCall::RevocableCall(const Call& call, const Message& request, const Grant& grant,
                             const CurrentTokens& tokens)
    : Call(call), call_(call), grant_(grant), tokens_(tokens) {
  const auto* watch = dynamic_cast<const v1::WatchRequest*>(&request);
  if (watch == nullptr) return;
  const auto held = [&](const std::string& prefix) { return grant.reads.Holds(FolderOf(prefix)); };
  is_watch_ = true;
  follows_grant_ = watch->prefixes().empty() ||
                   !std::all_of(watch->prefixes().begin(), watch->prefixes().end(), held);
}

Result<> RevocableCall::CheckGrant() const {
  const std::shared_ptr<const Tokens> tokens = tokens_.Load();
  const Grant* now = tokens->WithDigest(grant_.digest);
  if (now == &grant_) return {};
  if (now == nullptr) return Fail(ErrorCode::kUnauthenticated, "the token has been revoked");
  const bool narrowed = !now->reads.Covers(grant_.reads) || !now->writes.Covers(grant_.writes);
  if (!narrowed && (!follows_grant_ || now->reads == grant_.reads)) return {};
  if (!is_watch_) return Fail(ErrorCode::kPermissionDenied, "the token's access has been narrowed");
  return Fail(ErrorCode::kFailedPrecondition,
              "the token's access has changed; watch without a cursor");
}

}  // namespace curvecast
