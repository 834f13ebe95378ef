#include "curvecast/server/api/access/read_check.h"

#include "curvecast/core/world/assets/name.h"
#include "curvecast/core/world/assets/references.h"
#include "curvecast/core/world/sync/scope.h"
#include "curvecast/core/world/sync/scoped_walk.h"

namespace curvecast {

void ReadCheck::AddName(const std::string& name) {
  if (name.empty() || name == kMainClock) return;
  (folders_.Holds(name) ? inside_ : outside_).insert(name);
}

void ReadCheck::AddClock(const std::string& name) {
  AddName(name);
  clocks_.insert(name);
}

void ReadCheck::AddReferences(const v1::Asset& spec) {
  for (const Reference& reference : ReferencesOf(spec)) AddName(reference.target);
}

void ReadCheck::Add(const v1::Target& target) {
  if (!target.has_asset()) return AddName(target.name());
  AddReferences(target.asset());
  // An inline clock reads the stored clock of its name.
  AddClock(ClockOf(target.asset()));
}

void ReadCheck::Add(const v1::Instance& instance) {
  Add(instance.target());
  AddClock(instance.clock());
  for (const Reference& reference : SwitchReferencesOf(instance)) AddName(reference.target);
}

Result<> ReadCheck::AddOverlay(std::string_view overlay) {
  overlay_ = FolderOf(overlay);
  if (overlay_.empty() || folders_.Holds(overlay_)) return {};
  return Fail(ErrorCode::kPermissionDenied,
              "the token may not read the overlay {}: it is limited to {}", Quoted(overlay_),
              folders_.Text());
}

const std::string* ReadCheck::Unreached(const Snapshot& snapshot) const {
  if (outside_.empty()) return nullptr;
  const Scope scope(folders_.list());
  for (const std::string& name : outside_) {
    if (!scope.Reaches(snapshot, name)) return &name;
  }
  return nullptr;
}

Result<> ReadCheck::At(const Snapshot& snapshot) const {
  if (!overlay_.empty()) {
    ReadCheck through(folders_);
    snapshot.ForEachStored(overlay_, [&](const EntryPtr& entry) {
      if (entry->overlay() == overlay_) through.AddReferences(AsShared(entry->spec()));
      return true;
    });
    if (auto ok = through.At(snapshot); !ok) return Forward(ok, "overlay " + Quoted(overlay_));
  }
  const std::string* name = Unreached(snapshot);
  if (name == nullptr) return {};
  return Fail(ErrorCode::kPermissionDenied,
              "the token may not read {}: it is limited to {} and what that refers to at "
              "revision {}",
              Quoted(*name), folders_.Text(), snapshot.revision());
}

Result<> ReadCheck::AtChosen(const History& history, const v1::Moment& moment) {
  AddClock(moment.clock());
  if (auto ok = AddOverlay(moment.overlay()); !ok) return ok;
  if (outside_.empty() && overlay_.empty()) return {};
  // Without the clock, since Choose would tell whether one that may not be read exists.
  v1::Moment when = moment;
  when.clear_clock();
  when.clear_overlay();
  return history.Choose(when).and_then([&](const SnapshotPtr& chosen) { return At(*chosen); });
}

Result<> ReadCheck::InScenes(const History& history, const v1::Moment& moment, double until_ms,
                             size_t most) {
  AddClock(moment.clock());
  if (auto ok = AddOverlay(moment.overlay()); !ok) return ok;
  const bool pinned = moment.has_revision();
  if (outside_.empty() && overlay_.empty() && !(pinned && moment.live_clocks())) return {};
  v1::Moment shared = moment;
  shared.clear_overlay();
  const auto scene = history.SceneAt(shared);
  if (!scene) return Forward(scene);
  if (auto ok = At(*scene->content); !ok || (pinned && !moment.live_clocks())) return ok;

  // A reference in a pinned revision gives no right to what a clock does in later ones.
  const ReadCheck live =
      pinned ? ClocksIn(*history.Overlaid(scene->content, moment), !moment.clock().empty()) : *this;
  SnapshotPtr snapshot = scene->clocks;
  const Scope scope(folders_.list());
  ScopedWalk walk(scope, snapshot);
  for (size_t count = 0; count <= most; ++count) {
    if (auto ok = live.At(*snapshot); !ok) return ok;
    if ((live.outside_.empty() && live.overlay_.empty()) || until_ms < scene->server_ms) return {};
    const auto next = walk.Next(history, until_ms);
    if (!next) return Forward(next);
    if (!*next) return {};
    snapshot = (*next)->after;
  }
  return Fail(ErrorCode::kResourceExhausted, "the window spans more than {} revisions; cut it up",
              most);
}

ReadCheck ReadCheck::ClocksIn(const Snapshot& content, bool overridden) const {
  ReadCheck clocks(folders_);
  const auto add = [&](const EntryPtr& entry) {
    if (!entry || (overridden && !entry->spec().has_clock())) return true;
    clocks.AddName(entry->clock_name());
    // Each part of a dolly plays by its own.
    if (!entry->spec().has_dolly()) return true;
    for (const EntryPtr& part : content.PartsIn(entry->references()))
      clocks.AddName(part->clock_name());
    return true;
  };
  // Whatever these names stood for in `content`, they are looked up among the live clocks.
  for (const std::string& name : clocks_) clocks.AddName(name);
  for (const std::string& name : inside_) add(content.Find(name));
  for (const std::string& name : outside_) add(content.Find(name));
  for (const std::string& prefix : played_) content.ForEach(prefix, add);
  return clocks;
}

}  // namespace curvecast
