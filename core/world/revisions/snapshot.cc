#include "curvecast/core/world/revisions/snapshot.h"

#include <algorithm>
#include <string>

#include "curvecast/core/internal/stack_vector.h"
#include "curvecast/core/world/assets/name.h"
#include "curvecast/core/world/assets/references.h"
#include "curvecast/core/world/revisions/commit.h"

namespace curvecast {
namespace {

std::string LinkKey(std::string_view target, std::string_view referrer) {
  return std::string(target).append(1, '\0').append(referrer);
}

}  // namespace

void EditSize::Add(const EntryPtr& old, const EntryPtr& now) {
  const EntryPtr& either = now ? now : old;
  edits |= !either || !either->spec().has_clock();
  if (old) items += 1 + KindOf(old->spec()).size(old->spec()).items;
}

SnapshotPtr Snapshot::After(v1::Commit commit, Keeper keeper) const {
  const auto next = AfterDeletes(commit);
  // Those with parts come last, so that their parts are there.
  auto& puts = *commit.mutable_puts();
  std::partition(puts.pointer_begin(), puts.pointer_end(),
                 [](const v1::StoredAsset* put) { return KindOf(put->spec()).parts == nullptr; });
  for (v1::StoredAsset& stored : puts) {
    Parts parts = next->PartsOf(stored.spec());
    next->Put(std::make_shared<Entry>(std::move(stored), std::move(parts), keeper));
  }
  return next;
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

Parts Snapshot::PartsOf(const v1::Asset& spec) const {
  Parts parts;
  const AssetKind& kind = KindOf(spec);
  if (kind.parts == nullptr) return parts;
  for (const Mention& mention : kind.parts(spec)) {
    // One of the wrong kind is there to be named in the error.
    if (const EntryPtr& part = Find(ResolveReference(spec.name(), *mention.name)))
      parts.push_back(part);
  }
  return parts;
}

void Snapshot::Erase(std::string_view name) {
  const EntryPtr old = Find(name);
  if (!old) return;
  for (const Reference& reference : ReferencesOf(old->spec())) {
    links_.Erase(LinkKey(reference.target, name));
  }
  entries_.Erase(name);
}

void Snapshot::Put(const EntryPtr& entry) {
  Erase(entry->key());
  for (const Reference& reference : ReferencesOf(entry->spec())) {
    if (reference.target == kMainClock) continue;
    links_.Put(std::make_shared<Link>(Link{LinkKey(reference.target, entry->key())}));
  }
  entries_.Put(entry);
}

Result<const Entry*> Snapshot::Get(std::string_view name) const {
  if (const EntryPtr& entry = Find(name)) return entry.get();
  return Fail(ErrorCode::kNotFound, "no asset {} at revision {}", Quoted(name), revision());
}

void Snapshot::ForEach(std::string_view prefix, const std::function<bool(const EntryPtr&)>& visit,
                       std::string_view after) const {
  // An asset named as the folder comes first, but "a-b" and "a.b" lie between "a" and "a/b".
  const std::string_view folder = FolderOf(prefix);
  if (const EntryPtr& itself = Find(folder); itself && folder > after && !visit(itself)) return;
  // A tick may come here, so this is not on the heap.
  internal::StackVector<char, kMaxNameBytes + 1> text;
  text->assign(folder.begin(), folder.end());
  if (!folder.empty()) text->push_back('/');
  const std::string_view inside(text->data(), text->size());
  entries_.ForEachFrom(std::max<std::string_view>(inside, after), [&](const EntryPtr& entry) {
    return entry->key() == after || (entry->key().starts_with(inside) && visit(entry));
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

}  // namespace curvecast
