#pragma once

#include <string>
#include <vector>

#include "curvecast/client/cli/parsing/arguments.h"
#include "curvecast/client/client.h"

// What the commands that write, read and list overlays share.
namespace curvecast::cli {

// For the commands that publish. It has the name of kOverlay.
inline constexpr Flag kIntoOverlay{
    "overlay", Flag::kText, "NAME",
    "Publish to this overlay, which only those who ask for it see, and not to the shared level."};

// `text` as an overlay's name, without a slash at its end. It may not be empty.
[[nodiscard]] Result<std::string> OverlayName(std::string_view text);

// From --overlay. Empty only if that was not given.
[[nodiscard]] Result<std::string> OverlayOf(const Arguments& arguments);

// Gives `moment` that overlay, with a note if it has no assets then.
[[nodiscard]] Result<> SetOverlay(const Arguments& arguments, const Client& client,
                                  v1::Moment& moment);

// `asset` as it is stored in `overlay`.
[[nodiscard]] v1::Asset InOverlay(v1::Asset asset, const std::string& overlay);

// The assets that are stored in `overlay`, or if that is empty, in any.
[[nodiscard]] Result<v1::ListResponse> ListOverlay(const Client& client, const std::string& overlay,
                                                   const v1::Moment& moment = {});

}  // namespace curvecast::cli
