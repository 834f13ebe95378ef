#include "curvecast/core/world/publish/overlay_checks.h"

#include <algorithm>
#include <map>

#include "curvecast/core/internal/meter.h"

namespace curvecast {
namespace {

std::string OwnerText(const std::string& overlay) {
  return overlay.empty() ? "a shared asset" : "in the overlay " + Quoted(overlay);
}

// The error of `broken`, under the name by which it is stored.
Failure AsStored(const Entry& broken, const std::string& stored_name) {
  Error error = broken.Compiled().error();
  const std::string label = AssetLabel(broken.key());
  const bool is_named = error.message.starts_with(label + ":");
  error.message = AssetLabel(stored_name) +
                  (is_named ? error.message.substr(label.size()) : ": " + error.message);
  return Failure(std::move(error));
}

// `changed` are the stored assets that the step puts into or deletes from one overlay.
Result<> CheckOverlay(const Snapshot& before, const Snapshot& after,
                      std::span<const Entry* const> changed) {
  const auto compiles = [](const EntryPtr& entry) { return entry->Compiled().has_value(); };
  // The first round finds a fault where it is, and not in what is built on it.
  for (const bool at_source : {true, false}) {
    for (const Entry* stored : changed) {
      const EntryPtr& now = after.Find(SharedName(stored->spec()));
      if (!now || !after.Find(stored->key()) || compiles(now)) continue;
      if (!at_source || std::ranges::all_of(now->parts(), compiles))
        return AsStored(*now, stored->key());
    }
  }
  for (const Entry* stored : changed) {
    const std::string_view name = SharedName(stored->spec());
    // One that is gone has its dependents only in `before`.
    for (const Entry* dependent : (after.Find(name) ? after : before).DependentsOf({name})) {
      internal::Spend(5);
      const EntryPtr& now = after.Find(dependent->key());
      const EntryPtr& old = before.Find(dependent->key());
      if (!now || compiles(now) || !old || !compiles(old)) continue;
      return Fail(ErrorCode::kFailedPrecondition, "{}: would break {}", AssetLabel(stored->key()),
                  now->Compiled().error().message);
    }
  }
  return {};
}

}  // namespace

Result<> CheckOverlayPut(const v1::Asset& spec, const Snapshot& base) {
  const std::string& overlay = spec.overlay();
  if (const EntryPtr& old = base.Find(spec.name()); old && old->overlay() != overlay) {
    return Fail(ErrorCode::kFailedPrecondition, "{}: is {}; delete it before you put it {}",
                AssetLabel(spec.name()), OwnerText(old->overlay()),
                overlay.empty() ? "as a shared asset" : OwnerText(overlay));
  }
  if (overlay.empty()) return {};
  if (!spec.name().starts_with(overlay + '/')) {
    return InvalidArgument("{}: overlay: must be a folder that the asset is in, got {}",
                           AssetLabel(spec.name()), Quoted(overlay));
  }
  const EntryPtr& hidden = base.Find(SharedName(spec));
  if (!spec.has_clock() && !(hidden && hidden->spec().has_clock())) return {};
  return InvalidArgument("{}: an overlay cannot hold or hide a clock", AssetLabel(spec.name()));
}

Result<> CheckOverlays(const SnapshotPtr& before, const SnapshotPtr& after) {
  std::map<std::string_view, std::vector<const Entry*>> changed;
  for (const v1::Change& change : after->header().changes()) {
    const EntryPtr& now = after->Find(change.name());
    const EntryPtr& entry = now ? now : before->Find(change.name());
    if (!entry->overlay().empty()) changed[entry->overlay()].push_back(entry.get());
  }
  for (const auto& [overlay, assets] : changed) {
    const internal::Accounted accounted(true);
    auto ok = CheckOverlay(*Snapshot::WithOverlay(before, overlay),
                           *Snapshot::WithOverlay(after, overlay), assets);
    if (!ok) return ok;
  }
  return {};
}

}  // namespace curvecast
