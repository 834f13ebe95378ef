#include "curvecast/core/world/publish/draft.h"

#include <algorithm>

#include <set>
#include "curvecast/core/internal/meter.h"
#include "curvecast/core/internal/stopped.h"
#include "curvecast/core/world/assets/canonical_bytes.h"
#include "curvecast/core/world/assets/clock_asset.h"
#include "curvecast/core/world/assets/name.h"
#include "curvecast/core/world/publish/checks.h"
#include "curvecast/core/world/revisions/commit.h"

namespace curvecast {

uint64_t RequestHash(const v1::PublishRequest& publish) {
  uint64_t hash = 0xcbf29ce484222325;  // FNV-1a, which never changes: hashes are stored.
  for (const char byte : CanonicalBytes(publish)) {
    hash = (hash ^ static_cast<unsigned char>(byte)) * 0x100000001b3;
  }
  return hash;
}

Result<Draft> Draft::Create(SnapshotPtr base, const v1::PublishRequest& publish,
                            SnapshotPtr earlier, const std::stop_token& stop, const Retry& retry) {
  if (auto ok = CheckRequest(publish); !ok) return Forward(ok);
  if (auto ok = CheckExpectations(*base, publish); !ok) return Forward(ok);

  Draft draft;
  draft.base_ = std::move(base);
  draft.retry_ = retry;
  draft.terms_ = {publish.blend_ms(), publish.restart(), std::move(earlier),
                  publish.rollback().prefix()};
  if (draft.terms_.earlier) draft.header_.set_rollback_revision(draft.terms_.earlier->revision());
  draft.header_.set_revision(draft.base_->revision() + 1);
  draft.header_.set_author(publish.author());
  draft.header_.set_note(publish.note());
  draft.header_.set_request_id(publish.request_id());
  if (!publish.request_id().empty()) draft.header_.set_request_hash(RequestHash(publish));
  if (auto ok = draft.Stage(publish, stop); !ok) return Forward(ok);
  draft.retry_ = {};
  for (int i = 0; i < publish.clock_operations_size(); ++i) {
    if (auto ok = draft.Schedule(publish.clock_operations(i)); !ok) {
      return Forward(ok, fmt::format("clock_operations[{}]", i));
    }
  }
  SortByName(*draft.header_.mutable_changes());
  std::sort(draft.header_.mutable_deletes()->begin(), draft.header_.mutable_deletes()->end());
  return draft;
}

Result<> Draft::Stage(const v1::PublishRequest& publish, const std::stop_token& stop) {
  if (terms_.earlier) {
    if (auto ok = RollBack(publish.rollback().prefix(), *terms_.earlier); !ok) return ok;
  }
  for (const std::string& name : publish.deletes()) {
    if (auto ok = Delete(name); !ok) return ok;
  }
  for (const v1::Asset& spec : publish.puts()) {
    if (stop.stop_requested()) return Stopped();
    if (auto ok = Put(spec); !ok) return ok;
  }
  RenewMovers(publish);
  StagePuts();
  if (auto ok = CheckReferences(*base_, *staged_); !ok) return ok;
  // Those with parts come last, so that a fault in a spline is reported as the spline's.
  for (const bool has_parts : {false, true}) {
    for (const v1::Change& change : changes()) {
      if (stop.stop_requested()) return Stopped();
      const EntryPtr& entry = staged_->Find(change.name());
      if (!entry || (KindOf(entry->spec()).parts != nullptr) != has_parts) continue;
      const bool is_new =
          retry_.draft == nullptr || retry_.draft->staged_->Find(entry->key()) != entry;
      if (is_new && retry_.before_compiling) retry_.before_compiling();
      const internal::Accounted accounted(terms_.earlier || change.kind() == v1::Change::STATE);
      if (!entry->CompiledForCaller()) return Forward(entry->Compiled());
    }
  }
  return {};
}

EntryPtr Draft::Reusable(const v1::Asset& spec, const Parts& parts) const {
  if (retry_.draft == nullptr) return nullptr;
  const EntryPtr& tried = retry_.draft->staged_->Find(spec.name());
  if (!tried || tried == retry_.draft->base_->Find(spec.name()) || tried->parts() != parts)
    return nullptr;
  // A mover that another publish has put again has a new copy of its spec.
  const bool same = std::ranges::binary_search(retry_.draft->puts_, &spec) ||
                    (!parts.empty() && SameSpec(tried->spec(), spec));
  return same ? tried : nullptr;
}

void Draft::StagePuts() {
  staged_ = base_->After(header_, {});
  // Those with parts come last, so that their parts are there.
  for (const bool has_parts : {false, true}) {
    std::vector<EntryPtr> entries;
    for (const v1::Asset* spec : puts_) {
      if ((KindOf(*spec).parts != nullptr) != has_parts) continue;
      Parts parts = staged_->PartsOf(*spec);
      if (EntryPtr tried = Reusable(*spec, parts)) {
        entries.push_back(std::move(tried));
        continue;
      }
      const EntryPtr& old = base_->Find(spec->name());
      const internal::Accounted accounted(terms_.earlier || (old && &old->spec() == spec));
      // The entry's copy, and those that Apply makes.
      internal::Hold(3 * spec->SpaceUsedLong());
      internal::Spend(20);
      v1::StoredAsset stored;
      *stored.mutable_spec() = *spec;
      entries.push_back(std::make_shared<Entry>(std::move(stored), std::move(parts)));
    }
    staged_ = staged_->After(header_, entries);
  }
  std::ranges::sort(puts_);
}

// Puts a mover again, for a new state, if its spline or track changes, or if a restart or a
// rollback changes its phases.
void Draft::RenewMovers(const v1::PublishRequest& publish) {
  std::set<std::string> changed;
  for (const v1::Change& change : changes()) changed.insert(change.name());
  std::set<std::string> handled = changed;
  const auto renew = [&](const EntryPtr& entry) {
    if (!entry->spec().has_mover() || !handled.insert(entry->key()).second) return true;
    puts_.push_back(&entry->spec());
    *header_.add_changes() = MakeChange(entry->key(), v1::Change::STATE);
    return true;
  };
  for (const std::string& name : changed) base_->ForEachReferrer(name, renew);
  if (!publish.restart() && !publish.has_rollback()) return;

  const auto reset = [&](const EntryPtr& entry) {
    return !ResetsPhases(*base_, *entry, terms_) || renew(entry);
  };
  const auto with_referrers = [&](const EntryPtr& entry) {
    if (entry && !entry->spec().has_clock()) {
      reset(entry);
      base_->ForEachReferrer(entry->key(), reset);
    }
    return true;
  };
  if (publish.has_rollback()) base_->ForEach(publish.rollback().prefix(), with_referrers);
  for (const v1::Asset& spec : publish.puts()) with_referrers(base_->Find(spec.name()));
}

Result<> Draft::Delete(const std::string& name) {
  if (auto entry = base_->Get(name); !entry) return Forward(entry);
  if (name == kMainClock) {
    return Fail(ErrorCode::kFailedPrecondition, "{}: this clock cannot be deleted",
                AssetLabel(name));
  }
  header_.add_deletes(name);
  *header_.add_changes() = MakeChange(name, v1::Change::DELETED);
  return {};
}

Result<> Draft::Put(const v1::Asset& spec) {
  const EntryPtr& old = base_->Find(spec.name());
  if (old && old->spec().has_clock()) {
    if (spec.has_clock()) return {};
    return Fail(ErrorCode::kFailedPrecondition, "{}: is a clock, which a put does not replace",
                AssetLabel(spec.name()));
  }
  // Comparing large specs is slow, and the first try has done it.
  const bool compared = retry_.draft != nullptr && retry_.draft->base_->Find(spec.name()) == old;
  const auto was_same = [&] {
    const auto change =
        std::ranges::lower_bound(retry_.draft->changes(), spec.name(), {}, &v1::Change::name);
    return change == retry_.draft->changes().end() || change->name() != spec.name() ||
           change->kind() == v1::Change::STATE;
  };
  if (old && (compared ? was_same() : SameSpec(old->spec(), spec))) return {};
  puts_.push_back(&spec);
  *header_.add_changes() = MakeChange(spec.name(), old ? v1::Change::CHANGED : v1::Change::ADDED);
  return {};
}

Result<> Draft::RollBack(std::string_view prefix, const Snapshot& earlier) {
  Result<> ok;
  base_->ForEach(prefix, [&](const EntryPtr& entry) {
    if (!entry->spec().has_clock() && !earlier.Find(entry->key())) ok = Delete(entry->key());
    return ok.has_value();
  });
  earlier.ForEach(prefix, [&](const EntryPtr& entry) {
    const EntryPtr& present = base_->Find(entry->key());
    const bool stays = present && (present->spec().has_clock() ||
                                   present->stored().revision() == entry->stored().revision());
    if (ok && !stays) ok = Put(entry->spec());
    return ok.has_value();
  });
  return ok;
}

Result<> Draft::Schedule(const v1::ClockOperation& operation) {
  if (auto ok = CheckOperation(operation); !ok) return ok;
  const std::string name(operation.name().empty() ? kMainClock : operation.name());
  const EntryPtr& clock = staged_->Find(name);
  if (!clock || !clock->spec().has_clock()) {
    return Fail(ErrorCode::kNotFound, "no clock {}", Quoted(name));
  }
  const bool changes_already = clock != base_->Find(name) || operations_.contains(name);
  if (!changes_already) {
    // A seek to where it stands still begins a run.
    const auto ends_edits = [&] {
      return operation.has_seek_ms() && (!changes().empty() || HasEditsInRun(*base_, *clock));
    };
    if (!WouldChange(clock->state().clock(), operation) && !ends_edits()) return {};
    *header_.add_changes() = MakeChange(name, v1::Change::STATE);
  }
  operations_[name].push_back(operation);
  return {};
}

void Draft::OperateClock(v1::StoredAsset& clock, double effect_ms) const {
  if (!clock.state().has_clock()) {
    *clock.mutable_state()->mutable_clock() = NewClock(effect_ms);
    clock.set_run(header_.revision());
  }
  const auto found = operations_.find(clock.spec().name());
  if (found == operations_.end()) return;
  v1::ClockState& state = *clock.mutable_state()->mutable_clock();
  for (const v1::ClockOperation& operation : found->second) {
    state = Operate(state, operation, effect_ms);
    if (operation.has_seek_ms()) clock.set_run(header_.revision());
  }
}

Applied Draft::Apply(uint64_t commit_id, double publish_ms, double effect_ms) const {
  v1::Commit commit = header_;
  commit.set_commit_id(commit_id);
  commit.set_publish_ms(publish_ms);
  commit.set_effect_ms(effect_ms);

  // Clocks get their states first, because the others' are worked out from them.
  SnapshotPtr snapshot = staged_;
  for (const bool clocks : {true, false}) {
    const Step step{base_, snapshot};
    std::vector<EntryPtr> finished;
    for (const v1::Change& change : changes()) {
      const EntryPtr& entry = snapshot->Find(change.name());
      if (!entry || entry->spec().has_clock() != clocks) continue;
      const uint64_t changed_at = change.kind() == v1::Change::STATE
                                      ? base_->Find(change.name())->stored().revision()
                                      : commit.revision();
      finished.push_back(entry->With([&](v1::StoredAsset& stored) {
        stored.set_revision(changed_at);
        clocks ? OperateClock(stored, effect_ms) : AddEdit(step, *entry, terms_, stored);
      }));
    }
    snapshot = snapshot->After(commit, finished);
  }

  for (const v1::Change& change : changes()) {
    if (const EntryPtr& entry = snapshot->Find(change.name())) *commit.add_puts() = entry->stored();
  }
  return {std::move(commit), std::move(snapshot)};
}

}  // namespace curvecast
