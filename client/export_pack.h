#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "curvecast/client/client.h"
#include "curvecast/v1/pack.pb.h"

namespace curvecast {

struct ExportOptions {
  // The folders or assets to take, with whatever they refer to. None means everything.
  std::vector<std::string> prefixes;
  // The revision to take a snapshot of. Unset means the newest. It cannot go with `from_ms`.
  std::optional<uint64_t> revision;
  // Makes a replay, which starts at this server time, or where the server's history does if that is
  // later. It may not be in the future.
  std::optional<double> from_ms;
  // The replay has the revisions that take effect up to this server time. Unset means now.
  std::optional<double> to_ms;
};

// Reads a pack from a server. Unless it is a replay, its assets are as authored and its clocks
// start at 0, running at rate 1. One revision always gives the same pack. If `to_ms` is in the
// future, this waits for it. Fails with kNotFound if a prefix matches nothing in the whole pack.
[[nodiscard]] Result<v1::Pack> ExportPack(const Client& client, const ExportOptions& options);

// Writes a file for Replica::OpenPack. If that fails, what was there before stays.
[[nodiscard]] Result<> SavePack(const v1::Pack& pack, const std::filesystem::path& file);

}  // namespace curvecast
