#include "curvecast/core/world/apply.h"

#include <algorithm>

#include "curvecast/core/world/assets/clock_asset.h"
#include "curvecast/core/world/commit.h"
#include "curvecast/core/world/name.h"
#include "curvecast/core/world/publish_checks.h"

namespace curvecast {

Result<> CheckLead(double lead_ms) {
  constexpr double kMaxLeadMs = 2000;
  if (lead_ms >= 0 && lead_ms <= kMaxLeadMs) return {};
  return InvalidArgument("must be from 0 to {}, got {}", kMaxLeadMs, lead_ms);
}

uint64_t RequestHash(const v1::PublishRequest& publish) {
  uint64_t hash = 0xcbf29ce484222325;  // FNV-1a, which never changes: hashes are stored.
  for (const char byte : CanonicalBytes(publish)) {
    hash = (hash ^ static_cast<unsigned char>(byte)) * 0x100000001b3;
  }
  return hash;
}

Result<Draft> Draft::Create(SnapshotPtr base, const v1::PublishRequest& publish,
                            const Snapshot* earlier) {
  if (auto ok = CheckRequest(publish); !ok) return Forward(ok);
  if (auto ok = CheckExpectations(*base, publish); !ok) return Forward(ok);

  Draft draft;
  draft.base_ = std::move(base);
  draft.header_.set_revision(draft.base_->revision() + 1);
  draft.header_.set_author(publish.author());
  draft.header_.set_note(publish.note());
  draft.header_.set_request_id(publish.request_id());
  if (!publish.request_id().empty()) draft.header_.set_request_hash(RequestHash(publish));
  if (auto ok = draft.Stage(publish, earlier); !ok) return Forward(ok);
  for (int i = 0; i < publish.clock_operations_size(); ++i) {
    if (auto ok = draft.Schedule(publish.clock_operations(i)); !ok) {
      return Forward(ok, fmt::format("clock_operations[{}]", i));
    }
  }
  SortByName(*draft.header_.mutable_changes());
  std::sort(draft.header_.mutable_deletes()->begin(), draft.header_.mutable_deletes()->end());
  return draft;
}

Result<> Draft::Stage(const v1::PublishRequest& publish, const Snapshot* earlier) {
  if (earlier != nullptr) {
    if (auto ok = RollBack(publish.rollback().prefix(), *earlier); !ok) return ok;
  }
  for (const std::string& name : publish.deletes()) {
    if (auto ok = Delete(name); !ok) return ok;
  }
  for (const v1::Asset& spec : publish.puts()) {
    if (auto ok = Put(spec); !ok) return ok;
  }
  staged_ = base_->After(header_, puts_);
  if (auto ok = CheckReferences(*base_, *staged_); !ok) return ok;
  for (const EntryPtr& entry : puts_) {
    if (const auto& compiled = entry->Compiled(); !compiled) return Forward(compiled);
  }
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
  if (old && old->spec().has_clock()) {
    if (spec.has_clock()) return {};
    return Fail(ErrorCode::kFailedPrecondition, "{}: is a clock, which a put does not replace",
                AssetLabel(spec.name()));
  }
  if (old && SameSpec(old->spec(), spec)) return {};
  v1::StoredAsset stored;
  *stored.mutable_spec() = spec;
  stored.set_revision(header_.revision());
  puts_.push_back(std::make_shared<Entry>(std::move(stored)));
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
    if (!WouldChange(clock->state().clock(), operation)) return {};
    *header_.add_changes() = MakeChange(name, v1::Change::STATE);
  }
  operations_[name].push_back(operation);
  return {};
}

v1::ClockState Draft::ClockAfter(const Entry& clock, double effect_ms) const {
  v1::ClockState state = clock.state().has_clock() ? clock.state().clock() : NewClock(effect_ms);
  if (const auto found = operations_.find(clock.key()); found != operations_.end()) {
    for (const auto& operation : found->second) state = Operate(state, operation, effect_ms);
  }
  return state;
}

Applied Draft::Apply(uint64_t commit_id, double publish_ms, double effect_ms) const {
  v1::Commit commit = header_;
  commit.set_commit_id(commit_id);
  commit.set_publish_ms(publish_ms);
  commit.set_effect_ms(effect_ms);
  std::vector<EntryPtr> restated;
  for (const v1::Change& change : changes()) {
    EntryPtr entry = staged_->Find(change.name());
    if (!entry) continue;
    if (entry->spec().has_clock()) {
      v1::AssetState state;
      *state.mutable_clock() = ClockAfter(*entry, effect_ms);
      entry = restated.emplace_back(entry->WithState(std::move(state)));
    }
    *commit.add_puts() = entry->stored();
  }
  SnapshotPtr snapshot = staged_->After(commit, restated);
  return {std::move(commit), std::move(snapshot)};
}

}  // namespace curvecast
