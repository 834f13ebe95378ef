#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string_view>

#include "curvecast/core/world/entry.h"
#include "curvecast/core/world/persistent_map.h"

namespace curvecast {

class Snapshot;
using SnapshotPtr = std::shared_ptr<const Snapshot>;

// The catalog at one revision. Revisions share the assets that they have in common. Immutable:
// share it freely between threads.
class Snapshot {
 public:
  // The catalog after `commit`. Its assets are compiled when they are first used.
  [[nodiscard]] SnapshotPtr After(v1::Commit commit) const;

  // The same, where `puts` are ready-made entries for the commit's puts.
  [[nodiscard]] SnapshotPtr After(const v1::Commit& commit, std::span<const EntryPtr> puts) const;

  [[nodiscard]] uint64_t revision() const { return revision_; }
  [[nodiscard]] uint64_t commit_id() const { return commit_id_; }
  [[nodiscard]] double effect_ms() const { return effect_ms_; }

  // Null if there is no such asset.
  [[nodiscard]] const EntryPtr& Find(std::string_view name) const { return entries_.Find(name); }

  // Fails with kNotFound if there is no such asset.
  [[nodiscard]] Result<const Entry*> Get(std::string_view name) const;

  // Calls `visit` in order of name for the assets under `prefix` whose names come after `after`,
  // for as long as it returns true.
  void ForEach(std::string_view prefix, const std::function<bool(const EntryPtr&)>& visit,
               std::string_view after = {}) const;

 private:
  uint64_t revision_ = 0;
  uint64_t commit_id_ = 0;
  double effect_ms_ = 0;
  PersistentMap<Entry> entries_;
};

}  // namespace curvecast
