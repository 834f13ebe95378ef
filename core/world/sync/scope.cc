#include "curvecast/core/world/sync/scope.h"

#include <algorithm>
#include <map>

#include "curvecast/core/internal/small_code.h"
#include "curvecast/core/world/assets/name.h"
#include "curvecast/core/world/assets/references.h"

namespace curvecast {
namespace {

using EntriesByName = std::map<std::string_view, EntryPtr>;

// Adds `entry` and all that it refers to.
void Gather(const Snapshot& snapshot, const EntryPtr& entry, EntriesByName& found) {
  if (!entry || !found.emplace(entry->key(), entry).second) return;
  for (const Reference& reference : ReferencesOf(entry->spec())) {
    Gather(snapshot, snapshot.Find(reference.target), found);
  }
}

}  // namespace

v1::Commit BareHeader(const Snapshot& snapshot) {
  v1::Commit header;
  header.set_revision(snapshot.revision());
  header.set_commit_id(snapshot.header().commit_id());
  header.set_effect_ms(snapshot.effect_ms());
  header.set_publish_ms(snapshot.header().publish_ms());
  return header;
}

Scope::Scope(std::vector<std::string> prefixes) : prefixes_(std::move(prefixes)) {
  if (prefixes_.empty()) prefixes_.emplace_back();
  for (std::string& prefix : prefixes_) prefix.resize(FolderOf(prefix).size());
  internal::Sort(prefixes_.begin(), prefixes_.end());
  prefixes_.erase(std::unique(prefixes_.begin(), prefixes_.end()), prefixes_.end());
}

bool Scope::IsUnderAPrefix(std::string_view name) const {
  bool found = false;
  ForEachFolderOf(name, [&](std::string_view folder) {
    found = found || std::binary_search(prefixes_.begin(), prefixes_.end(), folder);
  });
  return found;
}

bool Scope::Touches(const Snapshot& before, const Snapshot& after) const {
  return std::ranges::any_of(after.header().changes(), [&](const v1::Change& change) {
    return Reaches(before, change.name()) || Reaches(after, change.name());
  });
}

std::set<std::string> Scope::ReachedByReference(const Snapshot& snapshot) const {
  std::set<std::string> names;
  for (const EntryPtr& entry : Everything(snapshot).puts) {
    if (!IsUnderAPrefix(entry->key())) names.insert(entry->key());
  }
  return names;
}

bool Scope::Reaches(const Snapshot& snapshot, const std::string& name) const {
  bool reached = name == kMainClock || IsUnderAPrefix(name);
  if (reached) return true;
  // References cannot form a cycle, since each kind of asset only refers to simpler kinds.
  snapshot.ForEachReferrer(name, [&](const EntryPtr& referrer) {
    reached = Reaches(snapshot, referrer->key());
    return !reached;
  });
  return reached;
}

Delivery Scope::Everything(const Snapshot& snapshot) const {
  EntriesByName found;
  Gather(snapshot, snapshot.Find(kMainClock), found);
  for (const std::string& prefix : prefixes_) {
    snapshot.ForEach(prefix, [&](const EntryPtr& entry) {
      Gather(snapshot, entry, found);
      return true;
    });
  }
  Delivery delivery{true, BareHeader(snapshot)};
  for (auto& [name, entry] : found) delivery.puts.push_back(std::move(entry));
  return delivery;
}

Delivery Scope::Difference(const Snapshot& before, const Snapshot& after) const {
  // Only what changed, and what that refers or referred to, can come into or go out of scope.
  EntriesByName old_reach;
  EntriesByName new_reach;
  for (const v1::Change& change : after.header().changes()) {
    const std::string& name = change.name();
    if (Reaches(before, name)) Gather(before, before.Find(name), old_reach);
    if (Reaches(after, name)) Gather(after, after.Find(name), new_reach);
  }

  Delivery delivery{false, BareHeader(after)};
  if (before.revision() + 1 != after.revision()) delivery.header.set_follows(before.revision());
  for (const auto& [name, entry] : old_reach) {
    if (!after.Find(name) || !Reaches(after, entry->key()))
      delivery.header.add_deletes(entry->key());
  }
  const auto& changes = after.header().changes();
  for (const auto& [name, entry] : new_reach) {
    const auto change =
        std::lower_bound(changes.begin(), changes.end(), name,
                         [](const v1::Change& c, std::string_view key) { return c.name() < key; });
    const bool changed = change != changes.end() && change->name() == name;
    if (changed || !Reaches(before, entry->key())) delivery.puts.push_back(entry);
  }
  // Who did what is said only to those whom it concerns.
  if (!delivery.puts.empty() || !delivery.header.deletes().empty()) {
    delivery.header.set_author(after.header().author());
    delivery.header.set_note(after.header().note());
  }
  return delivery;
}

}  // namespace curvecast
