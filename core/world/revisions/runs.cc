#include "curvecast/core/world/revisions/runs.h"

#include <algorithm>

namespace curvecast {
namespace {

auto RunOf(const v1::StoredAsset& asset, const std::string& clock) {
  return std::partition_point(asset.runs().begin(), asset.runs().end(),
                              [&](const v1::RunState& run) { return run.clock() < clock; });
}

}  // namespace

uint64_t PhaseOrigin(const Entry& asset) {
  if (!asset.spec().has_mover()) return 0;
  return asset.edit().has_phases_from() ? asset.edit().phases_from() : asset.edit().revision();
}

bool MayHaveRuns(const Entry& asset, double server_ms) {
  const double blend_end_ms = asset.edit().blend_end_ms();
  return PhaseOrigin(asset) != 0 || (blend_end_ms != 0 && server_ms < blend_end_ms);
}

bool BelongsInRuns(const Entry& asset, const Entry& clock, double server_ms) {
  return MayHaveRuns(asset, server_ms) && BeganBefore(clock, asset.edit().revision()) &&
         clock.key() != asset.clock_name();
}

const v1::AssetState& StateIn(const Entry& asset, const Entry& clock) {
  const v1::AssetState& authored = v1::AssetState::default_instance();
  if (!BeganBefore(clock, asset.edit().revision())) return authored;
  if (clock.key() == asset.clock_name()) return asset.state();
  const auto run = RunOf(asset.stored(), clock.key());
  return run != asset.stored().runs().end() && run->clock() == clock.key() ? run->state()
                                                                           : authored;
}

void SetStateIn(v1::StoredAsset& asset, const std::string& own_clock, const std::string& clock,
                v1::AssetState state) {
  if (clock == own_clock) {
    asset.clear_state();
    if (!IsAsAuthored(state)) *asset.mutable_state() = std::move(state);
    return;
  }
  auto& runs = *asset.mutable_runs();
  const auto at = static_cast<int>(RunOf(asset, clock) - asset.runs().begin());
  if (at == runs.size() || runs[at].clock() != clock) {
    runs.Add()->set_clock(clock);
    std::rotate(runs.pointer_begin() + at, runs.pointer_end() - 1, runs.pointer_end());
  }
  *runs[at].mutable_state() = std::move(state);
}

}  // namespace curvecast
