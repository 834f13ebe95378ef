#include "curvecast/core/world/snapshot.h"

#include <algorithm>
#include <string>
#include <vector>

#include "curvecast/core/world/name.h"

namespace curvecast {

SnapshotPtr Snapshot::After(v1::Commit commit) const {
  std::vector<EntryPtr> puts;
  puts.reserve(commit.puts_size());
  for (v1::StoredAsset& stored : *commit.mutable_puts()) {
    puts.push_back(std::make_shared<Entry>(std::move(stored)));
  }
  return After(commit, puts);
}

SnapshotPtr Snapshot::After(const v1::Commit& commit, std::span<const EntryPtr> puts) const {
  auto next = std::make_shared<Snapshot>(*this);
  next->revision_ = commit.revision();
  next->commit_id_ = commit.commit_id();
  next->effect_ms_ = commit.effect_ms();
  for (const std::string& name : commit.deletes()) next->entries_.Erase(name);
  for (const EntryPtr& entry : puts) next->entries_.Put(entry);
  return next;
}

Result<const Entry*> Snapshot::Get(std::string_view name) const {
  if (const EntryPtr& entry = Find(name)) return entry.get();
  return Fail(ErrorCode::kNotFound, "no asset {} at revision {}", Quoted(name), revision_);
}

void Snapshot::ForEach(std::string_view prefix, const std::function<bool(const EntryPtr&)>& visit,
                       std::string_view after) const {
  // An asset named as the folder comes first, but "a-b" and "a.b" lie between "a" and "a/b".
  const std::string_view folder = FolderOf(prefix);
  if (const EntryPtr& itself = Find(folder); itself && folder > after && !visit(itself)) return;
  const std::string inside = JoinName(folder, "");
  entries_.ForEachFrom(std::max<std::string_view>(inside, after), [&](const EntryPtr& entry) {
    return entry->key() == after || (entry->key().starts_with(inside) && visit(entry));
  });
}

}  // namespace curvecast
