// The part of Snapshot that applies an overlay.

#include <algorithm>

#include "curvecast/core/internal/meter.h"
#include "curvecast/core/internal/small_code.h"
#include "curvecast/core/world/assets/canonical_bytes.h"
#include "curvecast/core/world/revisions/dependency_order.h"
#include "curvecast/core/world/revisions/snapshot.h"

namespace curvecast {
namespace {

// Each may hold a copy of much of the catalog.
constexpr int kMostOverlaysRemembered = 32;

// The name that an asset has once its overlay is applied.
std::string_view NameInOverlay(const Entry& entry) {
  return entry.overlay().empty() ? entry.key() : SharedName(entry.spec());
}

}  // namespace

SnapshotPtr Snapshot::WithOverlay(const SnapshotPtr& shared, std::string_view overlay) {
  overlay = FolderOf(overlay);
  if (overlay.empty() || !shared->overlay_.empty()) return shared;
  int count = 0;
  const auto find = [&](const Applied* list) {
    for (count = 0; list != nullptr && list->overlaid->overlay_ != overlay; ++count)
      list = list->next.get();
    return list;
  };
  std::shared_ptr<const Applied> known = shared->applied_->Load();
  if (const Applied* found = find(known.get())) return found->overlaid;
  if (count == kMostOverlaysRemembered) known.reset();

  const Applied* earlier = find(shared->applied_earlier_.get());
  SnapshotPtr made = shared->Apply(overlay, earlier != nullptr ? earlier->overlaid.get() : nullptr);
  if (!made) return shared;
  // If callers race, one's result is forgotten, and is made again to the same effect.
  shared->applied_->Store(std::make_shared<Applied>(Applied{made, std::move(known)}));
  return made;
}

SnapshotPtr Snapshot::Apply(std::string_view overlay, const Snapshot* earlier) const {
  std::vector<std::string_view> hidden;
  std::vector<const Entry*> sources;
  const auto take = [&](const EntryPtr& entry) {
    if (entry->overlay() != overlay) return true;
    sources.push_back(entry.get());
    hidden.push_back(SharedName(entry->spec()));
    return true;
  };
  ForEachStored(overlay, std::ref(take));
  if (sources.empty()) return nullptr;
  for (const Entry* dependent : DependentsOf(hidden)) {
    if (!std::binary_search(hidden.begin(), hidden.end(), std::string_view(dependent->key())))
      sources.push_back(dependent);
  }
  internal::Sort(sources.begin(), sources.end(), [](const Entry* a, const Entry* b) {
    return NameInOverlay(*a) < NameInOverlay(*b);
  });

  const auto made = std::make_shared<Snapshot>();
  made->header_ = header_;
  made->entries_ = entries_;
  made->links_ = links_;
  made->overlay_ = overlay;
  v1::Commit again;
  for (const Entry* source : sources) {
    internal::Spend(20 + KindOf(source->spec()).size(source->spec()).items);
    v1::StoredAsset& put = *again.add_puts();
    *put.mutable_spec() = source->overlay().empty() ? source->spec() : AsShared(source->spec());
    put.set_revision(source->stored().revision());
    // In a cycle, nothing may be built on the version that is hidden.
    made->Erase(put.spec().name());
  }

  std::vector<EntryPtr> entries(sources.size());
  const auto spec = [&](size_t i) -> const v1::Asset& {
    return entries[i] ? entries[i]->spec() : again.puts(static_cast<int>(i)).spec();
  };
  const auto name = [&](size_t i) -> const std::string& { return spec(i).name(); };
  const auto references_of = [&](size_t i) { return ReferencesOf(spec(i)); };
  for (DependencyOrder order(entries.size()); !order.done();) {
    auto [i, references] = order.Next({name, references_of});
    const Result<> joined = CheckReferencesOf(name(i), references, *made);
    Parts parts = made->PartsIn(references);
    if (earlier != nullptr) entries[i] = earlier->Find(name(i));
    v1::StoredAsset& put = *again.mutable_puts(static_cast<int>(i));
    const Entry* old = entries[i].get();
    const bool is_same =
        old != nullptr && old->keeper() == Keeper::kOverlay &&
        old->stored().revision() == put.revision() && old->parts() == parts &&
        SameSpec(old->spec(), put.spec()) &&
        CheckReferencesOf(name(i), references, *earlier).has_value() == joined.has_value();
    if (!is_same) {
      if (old == nullptr) old = Find(name(i)).get();
      entries[i] = std::make_shared<Entry>(std::move(put), std::move(references), std::move(parts),
                                           Keeper::kOverlay, old);
    }
    if (!is_same && !joined) {
      entries[i]->compiled_ = Forward(order.acyclic() ? joined : order.acyclic());
      entries[i]->is_compiled_ = true;
    }
    made->Put(entries[i]);
  }
  return made;
}

}  // namespace curvecast
