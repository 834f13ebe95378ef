#include "curvecast/core/world/sync/scope.h"

#include <algorithm>
#include <map>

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

v1::Commit BareHeader(const Snapshot& snapshot) {
  v1::Commit header;
  header.set_revision(snapshot.revision());
  header.set_commit_id(snapshot.header().commit_id());
  header.set_effect_ms(snapshot.effect_ms());
  header.set_publish_ms(snapshot.header().publish_ms());
  return header;
}

}  // namespace

Scope::Scope(std::vector<std::string> prefixes) : prefixes_(std::move(prefixes)) {
  if (prefixes_.empty()) prefixes_.emplace_back();
}

bool Scope::Reaches(const Snapshot& snapshot, const std::string& name) const {
  bool reached = name == kMainClock ||
                 std::any_of(prefixes_.begin(), prefixes_.end(),
                             [&](const std::string& prefix) { return IsUnder(name, prefix); });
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
