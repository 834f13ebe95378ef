#include "curvecast/core/world/publish/draft.h"

#include <algorithm>
#include <set>

#include "curvecast/core/internal/meter.h"
#include "curvecast/core/internal/stopped.h"
#include "curvecast/core/world/assets/canonical_bytes.h"
#include "curvecast/core/world/assets/clock_asset.h"
#include "curvecast/core/world/assets/junctions.h"
#include "curvecast/core/world/assets/long_list.h"
#include "curvecast/core/world/assets/name.h"
#include "curvecast/core/world/publish/checks.h"
#include "curvecast/core/world/publish/overlay_checks.h"
#include "curvecast/core/world/publish/patches.h"
#include "curvecast/core/world/publish/replacements.h"
#include "curvecast/core/world/revisions/commit.h"
#include "curvecast/core/world/revisions/dependency_order.h"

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
  draft.patches_.clear();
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
  if (retry_.draft != nullptr) {
    // The expected revisions still hold, so the same assets would be made.
    replaced_ = retry_.draft->replaced_;
  } else {
    auto replaced = Replaced(*base_, publish);
    if (!replaced) return Forward(replaced);
    replaced_ = std::make_shared<std::vector<AssetVersion>>(std::move(*replaced));
  }
  for (const AssetVersion& version : *replaced_) {
    if (auto ok = Put(version.stored().spec()); !ok) return ok;
  }
  if (auto ok = StagePuts(Candidates(publish), stop); !ok) return ok;
  return CheckReferrers(*base_, *staged_).and_then([&] { return CheckOverlays(base_, staged_); });
}

std::vector<Draft::Candidate> Draft::Candidates(const v1::PublishRequest& publish) const {
  std::map<std::string_view, Candidate> by_name;
  for (const v1::Asset* spec : puts_) by_name[spec->name()] = {spec, Candidate::kPut};
  const std::set<std::string_view> deleted(header_.deletes().begin(), header_.deletes().end());
  const auto add = [&](const Entry& entry, Candidate::Cause cause) {
    if (!deleted.contains(entry.key()))
      by_name.try_emplace(entry.key(), Candidate{&entry.spec(), cause});
  };

  // A restart and a rollback reach the movers on what they name, whether or not that changes.
  std::vector<std::string_view> named;
  if (publish.has_rollback()) {
    base_->ForEach(publish.rollback().prefix(), [&](const EntryPtr& entry) {
      named.emplace_back(entry->key());
      return true;
    });
  }
  if (publish.restart()) {
    for (const v1::Asset& spec : publish.puts()) named.emplace_back(spec.name());
    for (const AssetVersion& version : *replaced_)
      named.emplace_back(version.stored().spec().name());
  }
  std::vector<const Entry*> reached = base_->DependentsOf(named);
  for (const std::string_view name : named) reached.push_back(base_->Find(name).get());
  for (const Entry* entry : reached) {
    if (entry != nullptr && ResetsPhases(*base_, *entry, terms_)) add(*entry, Candidate::kReset);
  }

  std::vector<std::string_view> changed;
  changed.reserve(by_name.size());
  for (const auto& [name, candidate] : by_name) changed.push_back(name);
  for (const Entry* entry : base_->DependentsOf(changed)) add(*entry, Candidate::kDependent);
  std::vector<Candidate> candidates;
  candidates.reserve(by_name.size());
  for (const auto& [name, candidate] : by_name) candidates.push_back(candidate);
  return candidates;
}

bool Draft::IsUnaffected(const v1::Asset& spec, std::span<const Reference> references,
                         const Parts& parts) const {
  const Parts before = base_->PartsIn(references);
  return before == parts ||
         (spec.has_spline() && HasSameJunctions(spec, FinderOf(before), FinderOf(parts)));
}

EntryPtr Draft::Reusable(const v1::Asset& spec, const Parts& parts) const {
  if (retry_.draft == nullptr) return nullptr;
  const EntryPtr& tried = retry_.draft->staged_->Find(spec.name());
  if (!tried || tried == retry_.draft->base_->Find(spec.name()) || tried->parts() != parts)
    return nullptr;
  // A dependent that another publish has put again has a new copy of its spec.
  const bool same = std::ranges::binary_search(retry_.draft->puts_, &spec) ||
                    (!parts.empty() && SameSpec(tried->spec(), spec));
  return same ? tried : nullptr;
}

bool Draft::IsReplaced(const v1::Asset& spec) const {
  const auto name_of = [](const AssetVersion& version) -> const std::string& {
    return version.stored().spec().name();
  };
  return std::ranges::binary_search(*replaced_, spec.name(), {}, name_of);
}

const std::optional<v1::StoredAsset>& Draft::PatchFor(const v1::Asset& spec) {
  static const std::optional<v1::StoredAsset> kNone;
  const EntryPtr& old = base_->Find(spec.name());
  if (!old || LongListSize(spec) <= kShortList) return kNone;
  const auto [known, is_new] = patches_.try_emplace(&spec);
  if (is_new) known->second = PatchTo(spec, &old->stored());
  return known->second;
}

Result<EntryPtr> Draft::Compiled(const Candidate& candidate, std::vector<Reference> references,
                                 Parts parts) {
  if (EntryPtr tried = Reusable(*candidate.spec, parts)) return tried;
  if (retry_.before_compiling) retry_.before_compiling();
  const internal::Accounted accounted(terms_.earlier || candidate.cause != Candidate::kPut ||
                                      IsReplaced(*candidate.spec));
  internal::Spend(20);
  const Entry* old = base_->Find(candidate.spec->name()).get();
  const auto entry =
      std::make_shared<Entry>(VersionAfter(old != nullptr ? &old->version() : nullptr,
                                           *candidate.spec, PatchFor(*candidate.spec)),
                              std::move(references), std::move(parts), Keeper::kCatalog, old);
  if (!entry->CompiledForCaller() && entry->overlay().empty()) return Forward(entry->Compiled());
  return entry;
}

Result<> Draft::StagePuts(const std::vector<Candidate>& candidates, const std::stop_token& stop) {
  const auto spec = [&](size_t i) -> const v1::Asset& { return *candidates[i].spec; };
  const auto name = [&](size_t i) -> const std::string& { return spec(i).name(); };
  const auto references_of = [&](size_t i) { return ReferencesOf(spec(i)); };
  const std::shared_ptr<Snapshot> staged = base_->AfterDeletes(header_);
  for (DependencyOrder order(candidates.size()); !order.done();) {
    if (stop.stop_requested()) return Stopped();
    auto [i, references] = order.Next({name, references_of});
    if (!order.acyclic()) return order.acyclic();
    if (auto ok = CheckReferencesOf(name(i), references, *staged); !ok) return ok;
    Parts parts = staged->PartsIn(references);
    const Candidate& candidate = candidates[i];
    if (candidate.cause == Candidate::kDependent && IsUnaffected(spec(i), references, parts))
      continue;
    const auto entry = Compiled(candidate, std::move(references), std::move(parts));
    if (!entry) return Forward(entry);
    staged->Put(*entry);
    if (candidate.cause == Candidate::kPut) continue;
    puts_.push_back(candidate.spec);
    *header_.add_changes() = MakeChange(name(i), v1::Change::STATE);
  }
  staged->header_ = header_;
  staged_ = staged;
  std::ranges::sort(puts_);
  return {};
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
  if (auto ok = CheckOverlayPut(spec, *base_); !ok) return ok;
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
  if (old && (compared ? was_same() : IsUnchanged(old->stored(), spec, PatchFor(spec)))) return {};
  puts_.push_back(&spec);
  *header_.add_changes() = MakeChange(spec.name(), old ? v1::Change::CHANGED : v1::Change::ADDED);
  return {};
}

Result<> Draft::RollBack(std::string_view prefix, const Snapshot& earlier) {
  Result<> ok;
  base_->ForEachStored(prefix, [&](const EntryPtr& entry) {
    if (!entry->spec().has_clock() && IsReachedFrom(prefix, *entry) && !earlier.Find(entry->key()))
      ok = Delete(entry->key());
    return ok.has_value();
  });
  earlier.ForEachStored(prefix, [&](const EntryPtr& entry) {
    const EntryPtr& present = base_->Find(entry->key());
    const bool stays = present && (present->spec().has_clock() ||
                                   present->stored().revision() == entry->stored().revision());
    if (ok && !stays && IsReachedFrom(prefix, *entry)) ok = Put(entry->spec());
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

  // Clocks get their states first, because the others' are worked out from them, and a carriage's
  // from its leader's too.
  enum Turn { kClocks, kOthers, kCarriages };
  const auto turn_of = [](const Entry& entry) {
    return entry.spec().has_clock() ? kClocks : entry.leader_name().empty() ? kOthers : kCarriages;
  };
  SnapshotPtr snapshot = staged_;
  for (const Turn turn : {kClocks, kOthers, kCarriages}) {
    const Step step{base_, snapshot};
    std::vector<EntryPtr> finished;
    for (const v1::Change& change : changes()) {
      const EntryPtr& entry = snapshot->Find(change.name());
      if (!entry || turn_of(*entry) != turn) continue;
      const uint64_t changed_at = change.kind() == v1::Change::STATE
                                      ? base_->Find(change.name())->stored().revision()
                                      : commit.revision();
      finished.push_back(entry->With([&](v1::StoredAsset& stored) {
        stored.set_revision(changed_at);
        if (!entry->overlay().empty()) return;
        turn == kClocks ? OperateClock(stored, effect_ms) : AddEdit(step, *entry, terms_, stored);
      }));
    }
    if (turn == kClocks || !finished.empty()) snapshot = snapshot->After(commit, finished);
  }

  std::vector<EntryPtr> puts;
  for (const v1::Change& change : changes()) {
    if (const EntryPtr& entry = snapshot->Find(change.name()))
      puts.push_back(PatchOrWhole(entry, base_->Find(change.name()).get()));
  }
  return {std::move(puts), std::move(snapshot)};
}

}  // namespace curvecast
