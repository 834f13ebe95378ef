#pragma once

#include "curvecast/core/world/queries/table.h"
#include "curvecast/server/api/access/tokens.h"
#include "curvecast/server/api/call.h"

namespace curvecast {

// An admitted call that also counts as cancelled once its token is revoked or narrowed.
class RevocableCall final : public Call {
 public:
  // `grant` is what admitted `call`, and `request` is as the client sent it. `call`, `grant` and
  // `tokens` must outlive this.
  RevocableCall(const Call& call, const Message& request, const Grant& grant,
                const CurrentTokens& tokens);

  [[nodiscard]] std::string peer() const override { return call_.peer(); }
  [[nodiscard]] std::optional<std::string_view> Header(std::string_view name) const override {
    return call_.Header(name);
  }
  [[nodiscard]] bool cancelled() const override { return call_.cancelled() || !CheckGrant(); }

  // Fails with kUnauthenticated if the token has been revoked, and with kPermissionDenied if it has
  // been narrowed. A watch then gets kFailedPrecondition, which makes its client start from a new
  // snapshot. So does one that was cut down to the token's prefixes, when those change at all.
  [[nodiscard]] Result<> CheckGrant() const;

 private:
  const Call& call_;
  const Grant& grant_;
  const CurrentTokens& tokens_;
  bool is_watch_ = false;
  bool follows_grant_ = false;
};

}  // namespace curvecast
