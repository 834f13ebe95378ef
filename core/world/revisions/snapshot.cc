#include "curvecast/core/world/revisions/snapshot.h"

#include <set>

#include <algorithm>
#include <string>

#include "curvecast/core/internal/small_code.h"
#include "curvecast/core/internal/stack_vector.h"
#include "curvecast/core/world/assets/long_list.h"
#include "curvecast/core/world/assets/name.h"
#include "curvecast/core/world/assets/references.h"
#include "curvecast/core/world/revisions/commit.h"
#include "curvecast/core/world/revisions/dependency_order.h"

namespace curvecast {
namespace {

std::string LinkKey(std::string_view target, std::string_view referrer) {
  return std::string(target).append(1, '\0').append(referrer);
}

}  // namespace

void EditSize::Add(const EntryPtr& old, const EntryPtr& now) {
  const EntryPtr& either = now ? now : old;
  edits |= !either || !either->spec().has_clock();
  if (!old) return;
  items += 1 + KindOf(old->spec()).size(old->spec()).items;
  if (const int count = old->spec().spline().points_size(); count > kShortList) points += count;
}

SnapshotPtr Snapshot::After(v1::Commit commit, Keeper keeper) const {
  const auto next = AfterDeletes(commit);
  auto& puts = *commit.mutable_puts();
  internal::Sort(puts.pointer_begin(), puts.pointer_end(),
                 [](const auto* a, const auto* b) { return a->spec().name() < b->spec().name(); });
  std::vector<AssetVersion> versions;
  versions.reserve(puts.size());
  for (v1::StoredAsset& put : puts) {
    versions.push_back(put.has_patch() ? Patcher(put, Find(put.spec().name())->version()).Finish()
                                       : AssetVersion(std::move(put)));
  }
  next->PutInOrder(std::move(versions), keeper, *this);
  return next;
}

SnapshotPtr Snapshot::Uncompiled(const Snapshot& before, const Snapshot& newest) const {
  const auto again = before.AfterDeletes(header_);
  again->edit_size_ = EditSizeSince(before);
  again->is_uncompiled_ = true;
  std::vector<AssetVersion> versions;
  for (const v1::Change& change : header_.changes()) {
    const EntryPtr& entry = Find(change.name());
    if (!entry) continue;
    entry == newest.Find(change.name()) ? again->Put(entry)
                                        : versions.push_back(entry->version().Shared());
  }
  again->PutInOrder(std::move(versions), Keeper::kCatalog, newest, this);
  return again;
}

void Snapshot::PutInOrder(std::vector<AssetVersion> versions, Keeper keeper, const Snapshot& like,
                          const Snapshot* same) {
  std::vector<EntryPtr> entries(versions.size());
  const auto spec = [&](size_t i) -> const v1::Asset& {
    return entries[i] ? entries[i]->spec() : versions[i].stored().spec();
  };
  const auto name = [&](size_t i) -> const std::string& { return spec(i).name(); };
  const auto references_of = [&](size_t i) {
    return same != nullptr ? same->Find(name(i))->references() : ReferencesOf(spec(i));
  };
  for (DependencyOrder order(entries.size()); !order.done();) {
    auto [i, references] = order.Next({name, references_of});
    Parts parts = PartsIn(references);
    const Entry* earlier = like.Find(name(i)).get();
    entries[i] = std::make_shared<Entry>(std::move(versions[i]), std::move(references),
                                         std::move(parts), keeper, earlier);
    Put(entries[i]);
  }
}

SnapshotPtr Snapshot::After(const v1::Commit& commit, std::span<const EntryPtr> puts) const {
  const auto next = AfterDeletes(commit);
  for (const EntryPtr& entry : puts) next->Put(entry);
  return next;
}

std::shared_ptr<Snapshot> Snapshot::AfterDeletes(const v1::Commit& commit) const {
  auto next = std::make_shared<Snapshot>();
  next->header_ = WithoutPuts(commit);
  next->entries_ = entries_;
  next->links_ = links_;
  next->applied_earlier_ = applied_->Load();
  if (!next->applied_earlier_) next->applied_earlier_ = applied_earlier_;
  for (const std::string& name : commit.deletes()) next->Erase(name);
  return next;
}

EditSize Snapshot::EditSizeSince(const Snapshot& before) const {
  if (edit_size_) return *edit_size_;
  EditSize size;
  for (const v1::Change& change : header_.changes()) {
    size.Add(before.Find(change.name()), Find(change.name()));
  }
  return size;
}

Result<> Snapshot::CheckPatch(const v1::StoredAsset& put) const {
  if (!put.has_patch()) return {};
  const EntryPtr& base = Find(put.spec().name());
  return curvecast::CheckPatch(put, base ? &base->stored() : nullptr);
}

Parts Snapshot::PartsIn(std::span<const Reference> references) const {
  Parts parts;
  for (const Reference& reference : references) {
    // One of the wrong kind is there to be named in the error.
    const EntryPtr& part = Find(reference.target);
    if (part && reference.kind != v1::Asset::kClock) parts.push_back(part);
  }
  internal::Sort(parts.begin(), parts.end(),
                 [](const EntryPtr& a, const EntryPtr& b) { return a->key() < b->key(); });
  parts.erase(std::unique(parts.begin(), parts.end()), parts.end());
  return parts;
}

std::vector<const Entry*> Snapshot::DependentsOf(std::vector<std::string_view> names) const {
  std::vector<const Entry*> dependents;
  std::set<std::string_view> met;
  while (!names.empty()) {
    const EntryPtr& part = Find(names.back());
    names.pop_back();
    if (!part || part->spec().has_clock()) continue;
    ForEachReferrer(part->key(), [&](const EntryPtr& referrer) {
      if (!met.insert(referrer->key()).second) return true;
      dependents.push_back(referrer.get());
      names.emplace_back(referrer->key());
      return true;
    });
  }
  return dependents;
}

void Snapshot::Erase(std::string_view name) {
  const EntryPtr old = Find(name);
  if (!old) return;
  for (const Reference& reference : old->references()) {
    links_.Erase(LinkKey(reference.target, name));
  }
  entries_.Erase(name);
}

void Snapshot::Put(const EntryPtr& entry) {
  Erase(entry->key());
  for (const Reference& reference : entry->references()) {
    if (reference.target == kMainClock) continue;
    links_.Put(std::make_shared<Link>(Link{LinkKey(reference.target, entry->key())}));
  }
  entries_.Put(entry);
}

Result<const Entry*> Snapshot::Get(std::string_view name) const {
  if (const EntryPtr& entry = Find(name)) return entry.get();
  return Fail(ErrorCode::kNotFound, "no asset {} at revision {}", Quoted(name), revision());
}

void Snapshot::Walk(std::string_view prefix, const std::function<bool(const EntryPtr&)>& visit,
                    std::string_view after, bool with_overlays) const {
  const auto goes_on = [&](const EntryPtr& entry) {
    return (!with_overlays && !entry->overlay().empty()) || visit(entry);
  };
  // An asset named as the folder comes first, but "a-b" and "a.b" lie between "a" and "a/b".
  const std::string_view folder = FolderOf(prefix);
  if (const EntryPtr& itself = Find(folder); itself && folder > after && !goes_on(itself)) return;
  // A tick may come here, so this is not on the heap.
  internal::StackVector<char, kMaxNameBytes + 1> text;
  text->assign(folder.begin(), folder.end());
  if (!folder.empty()) text->push_back('/');
  const std::string_view inside(text->data(), text->size());
  entries_.ForEachFrom(std::max<std::string_view>(inside, after), [&](const EntryPtr& entry) {
    return entry->key() == after || (entry->key().starts_with(inside) && goes_on(entry));
  });
}

void Snapshot::ForEachReferrer(std::string_view target,
                               const std::function<bool(const EntryPtr&)>& visit) const {
  const std::string start = LinkKey(target, "");
  links_.ForEachFrom(start, [&](const std::shared_ptr<const Link>& link) {
    return link->names.starts_with(start) &&
           visit(Find(std::string_view(link->names).substr(start.size())));
  });
}

Result<> CheckReferencesOf(const std::string& name, std::span<const Reference> references,
                           const Snapshot& snapshot) {
  for (const Reference& reference : references) {
    const EntryPtr& target = snapshot.Find(reference.target);
    if (target && StandsFor(target->spec().kind_case(), reference.kind, reference.or_kinds))
      continue;
    return Fail(
        ErrorCode::kFailedPrecondition, "{}: {}: needs the {} {}, which {}", AssetLabel(name),
        reference.field, KindsOf(reference.kind, reference.or_kinds), Quoted(reference.target),
        target ? fmt::format("would be a {}", KindOf(target->spec()).name) : "would not exist");
  }
  return {};
}

}  // namespace curvecast
