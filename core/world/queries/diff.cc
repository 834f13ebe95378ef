#include "curvecast/core/world/queries/diff.h"

#include "curvecast/core/world/assets/name.h"
#include "curvecast/core/world/queries/page_token.h"
#include "curvecast/core/world/revisions/commit.h"
#include "curvecast/core/world/revisions/differences.h"

namespace curvecast {

Result<v1::DiffResponse> Diff(const History& history, const v1::DiffRequest& request) {
  if (auto ok = CheckPrefix(request.prefix()); !ok) return Forward(ok);
  const auto from = history.AtRevision(request.from_revision());
  if (!from) return Forward(from);
  const auto token =
      request.page_token().empty()
          ? PageToken{request.has_to_revision() ? request.to_revision() : history.revision()}
          : PageToken::Read(request.page_token());
  if (!token) return Forward(token);
  const auto to = history.AtRevision(token->revision);
  if (!to) return Forward(to);
  v1::DiffResponse response;
  *response.mutable_stamp() = history.StampFor(**to, {});
  auto& changes = *response.mutable_changes() =
      Differences(**from, **to, request.prefix(), token->after);
  if (CutToFit(changes, request.page_size() > 0 ? request.page_size() : SIZE_MAX) > 0)
    response.set_next_page_token(PageToken{token->revision, changes.rbegin()->name()}.Text());
  return response;
}

}  // namespace curvecast
