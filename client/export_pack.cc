#include "curvecast/client/export_pack.h"

#include <algorithm>
#include <cmath>

#include "curvecast/client/replace_file.h"
#include "curvecast/core/world/assets/clock_asset.h"
#include "curvecast/core/world/assets/name.h"
#include "curvecast/core/world/sync/pack.h"
#include "curvecast/core/world/sync/pieces.h"

namespace curvecast {
namespace {

// The snapshot that `request` starts with and, given `to_ms`, the commits up to that time.
Result<v1::Pack> Record(const Client& client, const v1::WatchRequest& request,
                        std::optional<double> to_ms) {
  v1::Pack pack;
  PieceJoiner joiner;
  bool complete = false;
  const Result<> ended = client.Watch(request, [&](const v1::WatchResponse& piece) -> Result<> {
    auto joined = joiner.Add(piece);
    if (!joined) return Forward(joined);
    if (!*joined) return {};
    v1::WatchResponse& whole = **joined;
    const bool beyond = !to_ms || whole.commit().effect_ms() > *to_ms;
    if (whole.snapshot()) {
      pack.set_evaluator_version(whole.evaluator_version());
      pack.mutable_snapshot()->Swap(whole.mutable_commit());
    } else if (whole.has_commit() && !beyond) {
      pack.add_commits()->Swap(whole.mutable_commit());
    }
    complete = beyond || (whole.has_settled_ms() && whole.settled_ms() >= *to_ms);
    if (complete) return Fail(ErrorCode::kCancelled, "the pack is complete");
    return {};
  });
  if (complete) return pack;
  if (!ended) return Forward(ended);
  return Fail(ErrorCode::kUnavailable, "the server ended the watch before the pack was complete");
}

Result<v1::Pack> RecordReplay(const Client& client, v1::WatchRequest request, double from_ms,
                              std::optional<double> until_ms) {
  const auto status = client.GetStatus();
  if (!status) return Forward(status);
  const double now_ms = status->stamp().server_ms();
  const double to_ms = until_ms.value_or(now_ms);
  if (!std::isfinite(from_ms) || !std::isfinite(to_ms)) {
    return InvalidArgument("a replay's times must be finite, got {} to {}", from_ms, to_ms);
  }
  if (from_ms > now_ms) {
    return InvalidArgument("a replay cannot start in the future, got {:.0f} ms from now",
                           from_ms - now_ms);
  }
  if (to_ms < from_ms) {
    return InvalidArgument("a replay cannot end before it starts, got {} to {}", from_ms, to_ms);
  }

  // The recording ends with the first bookmark after `to_ms`.
  request.set_bookmark_ms(20);
  request.set_skip_unrelated(true);
  request.mutable_moment()->set_server_ms(from_ms);
  auto pack = Record(client, request, to_ms);
  if (!pack && pack.error().code == ErrorCode::kOutOfRange) {
    request.mutable_moment()->clear_server_ms();
    request.mutable_moment()->set_revision(status->oldest_revision());
    pack = Record(client, request, to_ms);
  }
  if (!pack) return pack;
  if (pack->snapshot().effect_ms() > to_ms) {
    return Fail(ErrorCode::kOutOfRange,
                "the server's history starts at {}, after the replay's end at {}",
                pack->snapshot().effect_ms(), to_ms);
  }
  pack->set_from_ms(from_ms);
  return pack;
}

bool HasAssetsUnder(const v1::Pack& pack, const std::string& prefix) {
  const auto puts_one = [&](const v1::Commit& commit) {
    return std::any_of(commit.puts().begin(), commit.puts().end(), [&](const v1::StoredAsset& put) {
      return IsUnder(put.spec().name(), prefix);
    });
  };
  return puts_one(pack.snapshot()) ||
         std::any_of(pack.commits().begin(), pack.commits().end(), puts_one);
}

// Leaves out all that the playtest did to the assets' timing.
void MakeAsAuthored(v1::Commit& snapshot) {
  for (v1::StoredAsset& put : *snapshot.mutable_puts()) {
    put.clear_state();
    put.clear_run();
    put.clear_edit();
    if (put.spec().has_clock())
      *put.mutable_state()->mutable_clock() = NewClock(snapshot.effect_ms());
  }
}

}  // namespace

Result<v1::Pack> ExportPack(const Client& client, const ExportOptions& options) {
  if (options.revision && options.from_ms) {
    return InvalidArgument("a pack is of one revision or of a stretch of time, not both");
  }
  if (options.to_ms && !options.from_ms) return InvalidArgument("a replay needs a time to start");
  v1::WatchRequest request;
  request.set_name("export");
  request.set_omit_runs(!options.from_ms);
  for (const std::string& prefix : options.prefixes) {
    if (auto ok = CheckPrefix(prefix); !ok) return Forward(ok);
    request.add_prefixes(prefix);
  }
  v1::Moment& moment = *request.mutable_moment();
  if (options.revision) moment.set_revision(*options.revision);

  auto pack = options.from_ms ? RecordReplay(client, request, *options.from_ms, options.to_ms)
                              : Record(client, request, std::nullopt);
  if (!pack) return pack;
  for (const std::string& prefix : options.prefixes) {
    if (HasAssetsUnder(*pack, prefix)) continue;
    return Fail(ErrorCode::kNotFound, "no assets under {}", Quoted(prefix));
  }
  if (!options.from_ms) MakeAsAuthored(*pack->mutable_snapshot());
  pack->set_from_ms(std::max(pack->from_ms(), pack->snapshot().effect_ms()));
  return pack;
}

Result<> SavePack(const v1::Pack& pack, const std::filesystem::path& file) {
  return ReplaceFile(file, EncodePack(pack));
}

}  // namespace curvecast
