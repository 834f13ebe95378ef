#include "curvecast/core/world/apply.h"

#include <algorithm>
#include <set>
#include <string_view>

#include "curvecast/core/world/name.h"

namespace curvecast {
namespace {

Result<> CheckNames(const v1::PublishRequest& publish) {
  std::set<std::string_view> seen;
  for (const v1::Asset& spec : publish.puts()) {
    if (auto ok = CheckName(spec.name()); !ok) {
      return Forward(ok, fmt::format("assets[{}].name", seen.size()));
    }
    if (!seen.insert(spec.name()).second) {
      return InvalidArgument("{}: is put twice in one publish", AssetLabel(spec.name()));
    }
  }
  for (const std::string& name : publish.deletes()) {
    if (!seen.insert(name).second) {
      return InvalidArgument("{}: is deleted twice, or both put and deleted", AssetLabel(name));
    }
  }
  return {};
}

}  // namespace

Result<> CheckLead(double lead_ms) {
  constexpr double kMaxLeadMs = 2000;
  if (lead_ms >= 0 && lead_ms <= kMaxLeadMs) return {};
  return InvalidArgument("must be from 0 to {}, got {}", kMaxLeadMs, lead_ms);
}

Result<Draft> Draft::Create(SnapshotPtr base, const v1::PublishRequest& publish) {
  if (auto ok = CheckLead(publish.lead_ms()); !ok) return Forward(ok, "lead_ms");
  if (auto ok = CheckNames(publish); !ok) return Forward(ok);

  Draft draft;
  draft.base_ = std::move(base);
  draft.header_.set_revision(draft.base_->revision() + 1);
  draft.header_.set_author(publish.author());
  draft.header_.set_note(publish.note());
  for (const std::string& name : publish.deletes()) {
    if (auto entry = draft.base_->Get(name); !entry) return Forward(entry);
    draft.Record(name, v1::Change::DELETED);
  }
  for (const v1::Asset& spec : publish.puts()) {
    if (auto ok = draft.Put(spec); !ok) return Forward(ok);
  }
  std::sort(draft.changes_.begin(), draft.changes_.end(),
            [](const v1::Change& a, const v1::Change& b) { return a.name() < b.name(); });
  std::sort(draft.puts_.begin(), draft.puts_.end(),
            [](const EntryPtr& a, const EntryPtr& b) { return a->key() < b->key(); });
  return draft;
}

Result<> Draft::Put(const v1::Asset& spec) {
  const EntryPtr& old = base_->Find(spec.name());
  if (old && SameSpec(old->spec(), spec)) return {};
  v1::StoredAsset stored;
  *stored.mutable_spec() = spec;
  stored.set_revision(header_.revision());
  puts_.push_back(std::make_shared<Entry>(std::move(stored)));
  if (const auto& compiled = puts_.back()->Compiled(); !compiled) return Forward(compiled);
  Record(spec.name(), old ? v1::Change::CHANGED : v1::Change::ADDED);
  return {};
}

void Draft::Record(const std::string& name, v1::Change::Kind kind) {
  v1::Change& change = changes_.emplace_back();
  change.set_name(name);
  change.set_kind(kind);
}

Applied Draft::Apply(uint64_t commit_id, double publish_ms, double effect_ms) const {
  v1::Commit commit = header_;
  commit.set_commit_id(commit_id);
  commit.set_publish_ms(publish_ms);
  commit.set_effect_ms(effect_ms);
  for (const EntryPtr& entry : puts_) *commit.add_puts() = entry->stored();
  for (const v1::Change& change : changes_) {
    if (change.kind() == v1::Change::DELETED) commit.add_deletes(change.name());
  }
  SnapshotPtr snapshot = base_->After(commit, puts_);
  return {std::move(commit), std::move(snapshot)};
}

}  // namespace curvecast
