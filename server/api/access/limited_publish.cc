#include "curvecast/server/api/access/limited_publish.h"

#include <algorithm>
#include <map>
#include <vector>

#include "curvecast/core/world/assets/name.h"
#include "curvecast/core/world/assets/references.h"
#include "curvecast/server/api/access/read_check.h"

namespace curvecast {
namespace {

// The puts, and the items of the replacements, which need the same rights.
std::vector<const v1::Asset*> WrittenBy(const v1::PublishRequest& request) {
  std::vector<const v1::Asset*> written;
  for (const v1::Asset& spec : request.puts()) written.push_back(&spec);
  for (const v1::Replacement& replacement : request.replacements())
    written.push_back(&replacement.items());
  return written;
}

// For each overlay that a request may change, the shared names of the assets that it may change.
using OverlayChanges = std::map<std::string, std::set<std::string>>;

OverlayChanges OverlayChangesOf(const History& history, const v1::PublishRequest& request) {
  OverlayChanges changes;
  const auto add = [&](const v1::Asset& spec) {
    if (!spec.overlay().empty()) changes[spec.overlay()].emplace(SharedName(spec));
  };
  std::ranges::for_each(request.puts(), add);
  const SnapshotPtr& newest = history.timeline->newest();
  for (const std::string& name : request.deletes()) {
    if (const EntryPtr& entry = newest->Find(name)) add(entry->spec());
  }
  if (!request.has_rollback()) return changes;
  const SnapshotPtr earlier = history.AtRevision(request.rollback().revision()).value_or(newest);
  for (const SnapshotPtr& snapshot : {newest, earlier}) {
    snapshot->ForEachStored(request.rollback().prefix(), [&](const EntryPtr& entry) {
      if (IsReachedFrom(request.rollback().prefix(), *entry)) add(entry->spec());
      return true;
    });
  }
  return changes;
}

// Whether the message says that a change to an overlay would break what the grant may not read.
bool TellsOfUnreadable(const Grant& grant, const History& history,
                       const v1::PublishRequest& request, const std::string& message) {
  std::vector<std::string_view> names;
  const OverlayChanges changes = OverlayChangesOf(history, request);
  for (const auto& [overlay, shared] : changes)
    names.insert(names.end(), shared.begin(), shared.end());
  // Any other dependent is in the overlay, or is built on one of its assets.
  const Snapshot& newest = *history.timeline->newest();
  for (const auto& [overlay, shared] : changes) {
    newest.ForEachStored(overlay, [&](const EntryPtr& entry) {
      if (!entry->overlay().empty()) names.push_back(SharedName(entry->spec()));
      return true;
    });
  }
  return std::ranges::any_of(newest.DependentsOf(names), [&](const Entry* dependent) {
    return !grant.reads.Holds(dependent->key()) &&
           message.find(AssetLabel(dependent->key())) != std::string::npos;
  });
}

Result<> CheckReads(const Grant& grant, const History& history, const v1::PublishRequest& request) {
  ReadCheck reads(grant.reads);
  // A reference holds its target in place, and shows it to whoever reads the referrer. So the right
  // to read an asset is no right to make the first reference to it.
  ReadCheck references(grant.writes);
  const auto add_references = [&](const v1::Asset& spec) {
    reads.AddReferences(spec);
    references.AddReferences(spec);
    // An overlay's asset holds nothing in place, so the right to read is enough for it.
    if (spec.overlay().empty()) return;
    reads.AddName(std::string(SharedName(spec)));
    reads.AddReferences(AsShared(spec));
  };
  for (const v1::Asset* spec : WrittenBy(request)) add_references(*spec);
  for (const auto& [name, revision] : request.expected_revisions()) reads.AddName(name);
  if (request.has_rollback()) {
    // Otherwise a rollback would win back a reference that has been taken away.
    const auto earlier = history.AtRevision(request.rollback().revision());
    if (!earlier) return Forward(earlier, "rollback.revision");
    (*earlier)->ForEachStored(request.rollback().prefix(), [&](const EntryPtr& entry) {
      if (IsReachedFrom(request.rollback().prefix(), *entry)) add_references(entry->spec());
      return true;
    });
  }
  const Snapshot& newest = *history.timeline->newest();
  // The rest of an overlay is compiled with the change, and its errors may be told.
  const OverlayChanges changes = OverlayChangesOf(history, request);
  for (const auto& overlay_and_names : changes) {
    const auto& overlay = overlay_and_names.first;
    if (!grant.writes.Holds(overlay)) {
      return Fail(ErrorCode::kPermissionDenied,
                  "the token may not change the overlay {}: it may write only {}", Quoted(overlay),
                  grant.writes.Text());
    }
    newest.ForEachStored(overlay, [&](const EntryPtr& entry) {
      if (entry->overlay() == overlay &&
          !overlay_and_names.second.contains(std::string(SharedName(entry->spec()))))
        reads.AddReferences(AsShared(entry->spec()));
      return true;
    });
  }
  if (auto ok = reads.At(newest); !ok) return ok;
  const std::string* name = references.Unreached(newest);
  if (name == nullptr) return {};
  return Fail(ErrorCode::kPermissionDenied,
              "the token may only read {}: the first reference to it from {} needs a token that "
              "may write both",
              Quoted(*name), grant.writes.Text());
}

struct Dependent {
  EntryPtr entry;
  // Otherwise it only plays by a clock that may change.
  bool is_built_on_it;
};

// The assets that the grant may not write, and that depend on what `request` may change.
std::vector<Dependent> Dependents(const Grant& grant, const Snapshot& base,
                                  const v1::PublishRequest& request) {
  std::set<EntryPtr> touched;
  for (const v1::Asset* spec : WrittenBy(request)) touched.insert(base.Find(spec->name()));
  for (const std::string& name : request.deletes()) touched.insert(base.Find(name));
  if (request.has_rollback()) {
    base.ForEach(request.rollback().prefix(), [&](const EntryPtr& entry) {
      touched.insert(entry);
      return true;
    });
  }
  touched.erase(nullptr);
  std::vector<Dependent> dependents;
  std::vector<std::string_view> names;
  for (const EntryPtr& entry : touched) {
    names.emplace_back(entry->key());
    if (!entry->spec().has_clock()) continue;
    base.ForEachReferrer(entry->key(), [&](const EntryPtr& referrer) {
      if (!grant.writes.Holds(referrer->key())) dependents.push_back({referrer, false});
      return true;
    });
  }
  for (const Entry* entry : base.DependentsOf(names)) {
    if (!grant.writes.Holds(entry->key())) dependents.push_back({base.Find(entry->key()), true});
  }
  return dependents;
}

}  // namespace

Result<std::string> CheckWrites(const Grant& grant, const v1::PublishRequest& request) {
  std::vector<std::string_view> names(request.deletes().begin(), request.deletes().end());
  for (const v1::Asset* spec : WrittenBy(request)) names.emplace_back(spec->name());
  for (const v1::ClockOperation& operation : request.clock_operations()) {
    names.push_back(operation.name().empty() ? kMainClock : std::string_view(operation.name()));
  }
  if (request.has_rollback()) names.push_back(FolderOf(request.rollback().prefix()));
  for (const std::string_view name : names) {
    if (grant.writes.Holds(name)) continue;
    return Fail(ErrorCode::kPermissionDenied, "the token may not change {}: it may write only {}",
                name.empty() ? "the whole catalog" : Quoted(name), grant.writes.Text());
  }
  // Revisions take effect in order, so each later one waits for this one.
  if (request.lead_ms() > grant.max_lead_ms) {
    return Fail(ErrorCode::kPermissionDenied,
                "lead_ms: must be at most {} for a token with a prefix, since a lead delays "
                "everyone's publishes, got {}; see the server's flag --max-prefix-lead",
                grant.max_lead_ms, request.lead_ms());
  }
  return names.empty() ? grant.writes.list().front() : *grant.writes.Around(names.front());
}

Result<v1::PublishResponse> PublishLimited(Catalog& catalog, const Grant& grant,
                                           const v1::PublishRequest& request,
                                           const std::function<bool()>& cancelled) {
  std::vector<Dependent> dependents;
  std::optional<History> vetted;
  const auto vet = [&](const History& history) -> Result<> {
    if (auto ok = CheckReads(grant, history, request); !ok) return ok;
    vetted = history;
    dependents = Dependents(grant, *history.timeline->newest(), request);
    // A restart does not reach the movers that only play by a clock here.
    const auto moves = [](const Dependent& dependent) {
      return dependent.is_built_on_it && dependent.entry->spec().has_mover();
    };
    if (!request.restart() || std::none_of(dependents.begin(), dependents.end(), moves)) return {};
    return Fail(ErrorCode::kPermissionDenied,
                "restart: the token may not restart the movers outside {} that use these assets",
                grant.writes.Text());
  };
  auto response = catalog.Publish(request, cancelled, vet);
  if (response) {
    auto& changes = *response->mutable_changes();
    const auto elsewhere = [&](const v1::Change& c) { return !grant.reads.Holds(c.name()); };
    changes.erase(std::remove_if(changes.begin(), changes.end(), elsewhere), changes.end());
    return response;
  }
  // A conflict is about a name that the request gave, and may read.
  if (response.error().code == ErrorCode::kAborted) return response;
  const std::string& message = response.error().message;
  const auto is_named = [&](const Dependent& dependent) {
    return !grant.reads.Holds(dependent.entry->key()) &&
           message.starts_with(AssetLabel(dependent.entry->key()));
  };
  if (std::ranges::none_of(dependents, is_named) &&
      !(vetted && TellsOfUnreadable(grant, *vetted, request, message)))
    return response;
  return Fail(ErrorCode::kFailedPrecondition,
              "the change would break an asset outside {} that refers to what it changes",
              grant.writes.Text());
}

}  // namespace curvecast
