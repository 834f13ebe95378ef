#include "curvecast/core/world/queries/browse.h"

#include <algorithm>
#include <vector>

#include "curvecast/core/internal/meter.h"
#include "curvecast/core/world/assets/any_message.h"
#include "curvecast/core/world/assets/name.h"
#include "curvecast/core/world/queries/page_token.h"
#include "curvecast/core/world/revisions/commit.h"

namespace curvecast {
namespace {

constexpr uint32_t kDefaultPageSize = 1'000;
constexpr uint32_t kMaxPageSize = 10'000;  // With the longest names, still under 4 MiB.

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
    internal::Hold(MemoryOf((*entry)->stored()));
    internal::Spend(10 + (*entry)->stored().ByteSizeLong() / 10);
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
    internal::Spend(10 + entry->stored().ByteSizeLong() / 10);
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
  const auto token =
      request.page_token().empty() ? PageToken() : PageToken::Read(request.page_token());
  if (!token) return Forward(token);
  if (!request.page_token().empty()) moment.set_revision(token->revision);
  const auto snapshot = history.Choose(moment);
  if (!snapshot) return Forward(snapshot);

  const auto page_size = static_cast<int>(
      request.page_size() == 0 ? kDefaultPageSize : std::min(request.page_size(), kMaxPageSize));
  v1::ListResponse response;
  *response.mutable_stamp() = history.StampFor(**snapshot, moment);
  size_t bytes = 0;
  const std::string& overlay = (*snapshot)->overlay();
  const auto add = [&](const EntryPtr& entry) {
    if (entry->overlay().empty() == request.overlays()) return true;
    // Overlays' names and problems make a page larger.
    if (response.assets_size() == page_size || bytes > kReplyListBytes) {
      response.set_next_page_token(
          PageToken{(*snapshot)->revision(), response.assets().rbegin()->name()}.Text());
      return false;
    }
    v1::AssetSummary& summary = *response.add_assets();
    summary.set_name(entry->key());
    summary.set_kind(KindOf(entry->spec()).name);
    summary.set_revision(entry->stored().revision());
    if (request.overlays()) summary.set_overlay(entry->overlay());
    if (entry->keeper() == Keeper::kOverlay) {
      const EntryPtr& own = (*snapshot)->Find(JoinName(overlay, entry->key()));
      if (own && own->overlay() == overlay) summary.set_overlay(overlay);
      if (!entry->Compiled()) summary.set_problem(entry->Compiled().error().message);
    }
    bytes += 3 + summary.ByteSizeLong();
    return true;
  };
  (*snapshot)->ForEachStored(request.prefix(), add, token->after);
  return response;
}

}  // namespace curvecast
