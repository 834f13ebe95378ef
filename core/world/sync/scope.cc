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
  for (std::vector<const EntryPtr*> left = {&entry}; !left.empty();) {
    const EntryPtr& next = *left.back();
    left.pop_back();
    if (!next || !found.emplace(next->key(), next).second) continue;
    for (const Reference& reference : next->references())
      left.push_back(&snapshot.Find(reference.target));
  }
}

// Finds what a scope reaches at one revision. It remembers what it has learnt, so that a network of
// junctions is gone through once, however many of its splines are asked about.
class Reach {
 public:
  Reach(const Scope& scope, const Snapshot& snapshot) : scope_(scope), snapshot_(snapshot) {}

  // `name` must outlive this.
  bool Has(std::string_view name) {
    if (name == kMainClock || scope_.IsUnderAPrefix(name)) return true;
    if (const auto known = known_.find(name); known != known_.end()) return known->second;
    // Each refers to the one before it, so if one is reached, all before it are.
    std::vector<Step> path;
    bool reached = Enter(name, path);
    while (!reached && !path.empty()) {
      std::vector<std::string_view>& referrers = path.back().referrers;
      if (referrers.empty()) {
        path.pop_back();
        continue;
      }
      const std::string_view next = referrers.back();
      referrers.pop_back();
      const auto known = known_.find(next);
      reached = known != known_.end() ? known->second : Enter(next, path);
    }
    for (const Step& step : path) known_[step.name] = true;
    return reached;
  }

 private:
  struct Step {
    std::string_view name;
    // Those that are still to be tried.
    std::vector<std::string_view> referrers;
  };

  // Whether something under a prefix refers to it directly.
  bool Enter(std::string_view name, std::vector<Step>& path) {
    known_[name] = false;
    Step& step = path.emplace_back(Step{name});
    bool reached = false;
    snapshot_.ForEachReferrer(name, [&](const EntryPtr& referrer) {
      step.referrers.emplace_back(referrer->key());
      reached = scope_.IsUnderAPrefix(referrer->key());
      return !reached;
    });
    return reached;
  }

  const Scope& scope_;
  const Snapshot& snapshot_;
  std::map<std::string_view, bool> known_;
};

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
  Reach was(*this, before);
  Reach is(*this, after);
  return std::ranges::any_of(after.header().changes(), [&](const v1::Change& change) {
    return was.Has(change.name()) || is.Has(change.name());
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
  return Reach(*this, snapshot).Has(name);
}

Delivery Scope::Everything(const Snapshot& snapshot) const {
  EntriesByName found;
  Gather(snapshot, snapshot.Find(kMainClock), found);
  for (const std::string& prefix : prefixes_) {
    snapshot.ForEachStored(prefix, [&](const EntryPtr& entry) {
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
  Reach was(*this, before);
  Reach is(*this, after);
  EntriesByName old_reach;
  EntriesByName new_reach;
  for (const v1::Change& change : after.header().changes()) {
    const std::string& name = change.name();
    if (was.Has(name)) Gather(before, before.Find(name), old_reach);
    if (is.Has(name)) Gather(after, after.Find(name), new_reach);
  }

  Delivery delivery{false, BareHeader(after)};
  if (before.revision() + 1 != after.revision()) delivery.header.set_follows(before.revision());
  for (const auto& [name, entry] : old_reach) {
    if (!after.Find(name) || !is.Has(entry->key())) delivery.header.add_deletes(entry->key());
  }
  const auto& changes = after.header().changes();
  for (const auto& [name, entry] : new_reach) {
    const auto change =
        std::lower_bound(changes.begin(), changes.end(), name,
                         [](const v1::Change& c, std::string_view key) { return c.name() < key; });
    const bool changed = change != changes.end() && change->name() == name;
    if (changed || !was.Has(entry->key())) delivery.puts.push_back(entry);
  }
  // Who did what is said only to those whom it concerns.
  if (!delivery.puts.empty() || !delivery.header.deletes().empty()) {
    delivery.header.set_author(after.header().author());
    delivery.header.set_note(after.header().note());
  }
  return delivery;
}

}  // namespace curvecast
