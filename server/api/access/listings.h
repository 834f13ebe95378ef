#pragma once

// List, Diff and ListRevisions take one prefix, and a token may have several under it.

#include <functional>
#include <span>
#include <string>

#include "curvecast/core/world/queries/table.h"

namespace curvecast {

// Makes one of those calls.
using AskListing = std::function<Result<>(const Message& request, const MessageSink& sink)>;

// Gives `sink` a page of `request` that holds only what is under `prefixes`, which are in order and
// do not overlap. It asks about each by itself, so nothing in the reply, not even a page's length
// or its token, depends on what lies elsewhere.
[[nodiscard]] Result<> ListAcross(std::span<const std::string> prefixes, const Message& request,
                                  const AskListing& ask, const MessageSink& sink);

}  // namespace curvecast
