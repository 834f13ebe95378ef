#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string_view>

#include "curvecast/core/world/revisions/entry.h"
#include "curvecast/core/world/revisions/memo.h"
#include "curvecast/core/world/revisions/persistent_map.h"

namespace curvecast {

class Snapshot;
using SnapshotPtr = std::shared_ptr<const Snapshot>;

// What a commit's changes come to.
struct EditSize {
  // Counts one change. Either side may be null.
  void Add(const EntryPtr& old, const EntryPtr& now);

  // Whether any is of something other than a clock.
  bool edits = false;
  // The points, keys and frames that they replace.
  size_t items = 0;
  // The points of the long splines that they replace.
  size_t points = 0;
};

// The catalog at one revision. Revisions share the assets that they have in common. Immutable:
// share it freely between threads.
class Snapshot {
 public:
  // The catalog after `commit`, which must put every asset again whose compiled form it changes.
  // Its assets are compiled when they are first used. Its patches must pass CheckPatch.
  [[nodiscard]] SnapshotPtr After(v1::Commit commit, Keeper keeper = Keeper::kCatalog) const;

  // The same, where `puts` are ready-made entries for the commit's puts.
  [[nodiscard]] SnapshotPtr After(const v1::Commit& commit, std::span<const EntryPtr> puts) const;

  // The same revision again, on top of `before`, which holds the same assets as the one that it
  // followed. Its puts are not compiled until they are used, unless `newest` still has them.
  [[nodiscard]] SnapshotPtr Uncompiled(const Snapshot& before, const Snapshot& newest) const;
  [[nodiscard]] bool is_uncompiled() const { return is_uncompiled_; }

  // `shared` as those who ask for `overlay` see it: that overlay's assets have the names that they
  // stand in for, and all that is built on them is as authored. The result is remembered. It is
  // `shared` itself if the overlay has no assets, or if one has been applied already.
  [[nodiscard]] static SnapshotPtr WithOverlay(const SnapshotPtr& shared, std::string_view overlay);

  // The overlay that has been applied. Empty for none.
  [[nodiscard]] const std::string& overlay() const { return overlay_; }

  // The commit that made it, without its puts.
  [[nodiscard]] const v1::Commit& header() const { return header_; }
  [[nodiscard]] uint64_t revision() const { return header_.revision(); }
  [[nodiscard]] double effect_ms() const { return header_.effect_ms(); }

  // `before` is the revision that it follows.
  [[nodiscard]] EditSize EditSizeSince(const Snapshot& before) const;

  // Null if there is no such asset.
  [[nodiscard]] const EntryPtr& Find(std::string_view name) const { return entries_.Find(name); }

  // Fails with kDataLoss if `put` is a patch that does not fit the asset of its name.
  [[nodiscard]] Result<> CheckPatch(const v1::StoredAsset& put) const;

  // What `spec` is compiled from, at this revision.
  [[nodiscard]] Parts PartsOf(const v1::Asset& spec) const { return PartsIn(ReferencesOf(spec)); }
  // The same from its references.
  [[nodiscard]] Parts PartsIn(std::span<const Reference> references) const;

  [[nodiscard]] Memo& memo() const { return *memo_; }

  // Fails with kNotFound if there is no such asset.
  [[nodiscard]] Result<const Entry*> Get(std::string_view name) const;

  // Calls `visit` in order of name for the assets under `prefix` whose names come after `after`,
  // for as long as it returns true. Those that are stored in overlays are left out.
  void ForEach(std::string_view prefix, const std::function<bool(const EntryPtr&)>& visit,
               std::string_view after = {}) const {
    Walk(prefix, visit, after, /*with_overlays=*/false);
  }
  // The same, with them.
  void ForEachStored(std::string_view prefix, const std::function<bool(const EntryPtr&)>& visit,
                     std::string_view after = {}) const {
    Walk(prefix, visit, after, /*with_overlays=*/true);
  }

  // Those that are built on any of `names`, directly or through others, in no order. Clocks do not
  // count as parts.
  [[nodiscard]] std::vector<const Entry*> DependentsOf(std::vector<std::string_view> names) const;

  // Calls `visit` as ForEach does for the assets that refer to `target`. References to the clock
  // "main" are left out.
  void ForEachReferrer(std::string_view target,
                       const std::function<bool(const EntryPtr&)>& visit) const;

 private:
  friend class Bin;
  friend class Draft;
  friend class Follower;

  // One reference, as the target's name, a zero byte, and the referrer's name.
  struct Link {
    [[nodiscard]] const std::string& key() const { return names; }
    std::string names;
  };

  // A list of the overlays that have been applied to one revision.
  struct Applied {
    SnapshotPtr overlaid;
    std::shared_ptr<const Applied> next;
  };

  void Walk(std::string_view prefix, const std::function<bool(const EntryPtr&)>& visit,
            std::string_view after, bool with_overlays) const;
  // Null if the overlay has no assets. Entries of `earlier`, which may be null, are used again.
  [[nodiscard]] SnapshotPtr Apply(std::string_view overlay, const Snapshot* earlier) const;
  [[nodiscard]] std::shared_ptr<Snapshot> AfterDeletes(const v1::Commit& commit) const;
  // `versions` are in order of name. Each may take what is unchanged from its namesake in `like`.
  // `same`, unless it is null, has each with the same spec.
  void PutInOrder(std::vector<AssetVersion> versions, Keeper keeper, const Snapshot& like,
                  const Snapshot* same = nullptr);
  void Erase(std::string_view name);
  void Put(const EntryPtr& entry);

  v1::Commit header_;
  PersistentMap<Entry> entries_;
  PersistentMap<Link> links_;
  std::unique_ptr<Memo> memo_ = std::make_unique<Memo>();
  std::string overlay_;
  std::unique_ptr<SharedSlot<Applied>> applied_ = std::make_unique<SharedSlot<Applied>>();
  // That of the last revision before it that had any, so that what is unchanged compiles once.
  std::shared_ptr<const Applied> applied_earlier_;
  // Unset unless it was counted as the snapshot was made.
  std::optional<EditSize> edit_size_;
  bool is_uncompiled_ = false;
};

// Whether a rollback or a diff of `prefix` takes in an asset under it. Only a prefix within an
// overlay reaches that overlay's assets.
[[nodiscard]] inline bool IsReachedFrom(std::string_view prefix, const Entry& entry) {
  return IsUnder(FolderOf(prefix), entry.overlay());
}

// Fails with kFailedPrecondition if one of the references of the asset `name` dangles.
[[nodiscard]] Result<> CheckReferencesOf(const std::string& name,
                                         std::span<const Reference> references,
                                         const Snapshot& snapshot);

}  // namespace curvecast
