#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "curvecast/core/result.h"

namespace curvecast::c {

// Where one node's WebSocket is.
struct SyncUrl {
  bool tls = false;
  // HOST or HOST:PORT.
  std::string authority;
  std::string path;

  [[nodiscard]] std::string Text() const { return (tls ? "wss://" : "ws://") + authority + path; }
};

// Takes http://, https://, ws://, wss:// or no scheme, and any path under which a proxy serves it.
[[nodiscard]] Result<SyncUrl> ReadSyncUrl(std::string_view text);

// The same for a list with commas. An empty one means the default address.
[[nodiscard]] Result<std::vector<SyncUrl>> ReadSyncUrls(std::string_view list);

}  // namespace curvecast::c
