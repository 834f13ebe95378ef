#include "curvecast/core/world/queries/browse.h"

#include <algorithm>
#include <charconv>
#include <vector>

#include "curvecast/core/world/assets/name.h"

namespace curvecast {
namespace {

constexpr uint32_t kDefaultPageSize = 1'000;
constexpr uint32_t kMaxPageSize = 10'000;  // With the longest names, still under 4 MiB.

// A page token is "REVISION:LAST NAME". Pins `moment` to that revision and returns the name.
Result<std::string_view> ReadPageToken(std::string_view token, v1::Moment& moment) {
  if (token.empty()) return token;
  uint64_t revision = 0;
  const char* end = token.data() + token.size();
  const auto [colon, error] = std::from_chars(token.data(), end, revision);
  if (error != std::errc() || colon == end || *colon != ':') {
    return InvalidArgument("page_token: must come from an earlier reply, got {}", Quoted(token));
  }
  moment.set_revision(revision);
  return token.substr(colon + 1 - token.data());
}

}  // namespace

Result<v1::GetResponse> Get(const History& history, const v1::GetRequest& request,
                            const Limits& limits) {
  const auto snapshot = history.Choose(request.moment());
  if (!snapshot) return Forward(snapshot);
  v1::GetResponse response;
  *response.mutable_stamp() = history.StampFor(**snapshot, request.moment());
  std::vector<const Entry*> found;
  size_t bytes = 0;
  for (const std::string& name : request.names()) {
    const auto entry = (*snapshot)->Get(name);
    if (!entry) return Forward(entry);
    bytes += (*entry)->stored().ByteSizeLong();
    if (bytes > limits.get_bytes) {
      return Fail(ErrorCode::kResourceExhausted,
                  "names: at most {} bytes of assets in one call, and the first {} come to {}; ask "
                  "for fewer",
                  limits.get_bytes, found.size() + 1, bytes);
    }
    found.push_back(*entry);
  }
  // A blend is given even if it has faded.
  const bool live = history.Pinning(request.moment()).live_clocks();
  const SnapshotPtr in_effect =
      history.InEffectAt(response.stamp().server_ms()).value_or(*snapshot);
  Scene scene{*snapshot, live ? in_effect : *snapshot, -HUGE_VAL,
              history.ClockIn(request.moment())};
  if (!scene.CheckClock()) scene.clocks = in_effect;
  if (auto ok = history.PrepareStates(scene, found); !ok) return Forward(ok);
  for (const Entry* entry : found) {
    v1::StoredAsset& asset = *response.add_assets() = entry->stored();
    asset.clear_runs();
    const auto clock = scene.ClockFor(*entry);
    if (!clock || entry->spec().has_clock()) continue;
    const auto state = history.StateIn(scene, *entry, **clock);
    if (!state) return Forward(state);
    if (state->get() == &entry->state()) continue;
    asset.clear_state();
    if (!IsAsAuthored(**state)) *asset.mutable_state() = **state;
  }
  return response;
}

Result<v1::ListResponse> List(const History& history, const v1::ListRequest& request) {
  if (auto ok = CheckPrefix(request.prefix()); !ok) return Forward(ok);
  v1::Moment moment = request.moment();
  const auto after = ReadPageToken(request.page_token(), moment);
  if (!after) return Forward(after);
  const auto snapshot = history.Choose(moment);
  if (!snapshot) return Forward(snapshot);

  const auto page_size = static_cast<int>(
      request.page_size() == 0 ? kDefaultPageSize : std::min(request.page_size(), kMaxPageSize));
  v1::ListResponse response;
  *response.mutable_stamp() = history.StampFor(**snapshot, moment);
  const auto add = [&](const EntryPtr& entry) {
    if (response.assets_size() == page_size) {
      response.set_next_page_token(
          fmt::format("{}:{}", (*snapshot)->revision(), response.assets().rbegin()->name()));
      return false;
    }
    v1::AssetSummary& summary = *response.add_assets();
    summary.set_name(entry->key());
    summary.set_kind(KindOf(entry->spec()).name);
    summary.set_revision(entry->stored().revision());
    return true;
  };
  (*snapshot)->ForEach(request.prefix(), add, *after);
  return response;
}

}  // namespace curvecast
