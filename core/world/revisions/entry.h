#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "curvecast/core/result.h"
#include "curvecast/core/world/assets/kind.h"
#include "curvecast/core/world/assets/name.h"
#include "curvecast/core/world/assets/references.h"
#include "curvecast/core/world/revisions/asset_version.h"

namespace curvecast {

class Entry;
using EntryPtr = std::shared_ptr<const Entry>;

// The assets that another is compiled from, in order of name, without any that are missing.
using Parts = std::vector<EntryPtr>;

// Whose cost an entry is. One that was read back for a call about the past is that call's, and goes
// on its meter. So is one that was made again for an overlay.
enum class Keeper { kCatalog, kCaller, kOverlay };

// One version of one asset in the catalog. Immutable: share it freely between threads.
class Entry {
 public:
  explicit Entry(AssetVersion version, Parts parts = {}, Keeper keeper = Keeper::kCatalog);
  // The same, where the spec's references have been found already. If `earlier` is compiled, and
  // that is still there when this one compiles, what is unchanged is taken from it.
  Entry(AssetVersion version, std::vector<Reference> references, Parts parts, Keeper keeper,
        const Entry* earlier = nullptr);
  Entry(const Entry&) = delete;
  ~Entry();

  // A copy that `change` has been called on. It must leave the spec, which is not compiled again.
  [[nodiscard]] EntryPtr With(const std::function<void(v1::StoredAsset&)>& change) const;

  [[nodiscard]] const std::string& key() const { return stored().spec().name(); }
  [[nodiscard]] const v1::StoredAsset& stored() const { return version_.stored(); }
  [[nodiscard]] const AssetVersion& version() const { return version_; }
  [[nodiscard]] const v1::Asset& spec() const { return stored().spec(); }
  [[nodiscard]] const v1::AssetState& state() const { return stored().state(); }
  [[nodiscard]] const v1::Edit& edit() const { return stored().edit(); }
  // The overlay that it is stored in. Such an entry refers to nothing, and does not compile.
  [[nodiscard]] const std::string& overlay() const { return spec().overlay(); }
  [[nodiscard]] Keeper keeper() const { return keeper_; }
  [[nodiscard]] const Parts& parts() const { return parts_; }
  [[nodiscard]] const std::vector<Reference>& references() const { return references_; }
  // For a carriage, the full name of the mover at the head of its train. Otherwise empty.
  [[nodiscard]] const std::string& leader_name() const { return leader_name_; }
  // The full name of its own clock.
  [[nodiscard]] const std::string& clock_name() const { return clock_name_; }
  // The canonical bytes of the spec without its long list. Empty unless an EntryCompiler found the
  // list to be long.
  [[nodiscard]] const std::string& outline() const { return outline_; }

  // The form that answers queries, or why there is none. The first call compiles it. No meter can
  // end that if the catalog keeps it.
  [[nodiscard]] const Result<AssetPtr>& Compiled() const;
  // The same for a publish, whose meter counts it and may end it. No other thread may have this.
  [[nodiscard]] const Result<AssetPtr>& CompiledForCaller() const;

  // Fails with kFailedPrecondition if it does not compile. The server publishes no such asset, so
  // this one comes from a newer version or an overlay.
  [[nodiscard]] Result<> Usable() const;

 private:
  friend class Bin;
  friend class EntryCompiler;
  friend class Snapshot;

  [[nodiscard]] Result<AssetPtr> CompileNow() const;

  void Begin();
  // Compiles what it is built on, deepest first, so that no compile starts another.
  void CompileParts() const;

  AssetVersion version_;
  std::vector<Reference> references_;
  Parts parts_;
  std::string clock_name_;
  std::string leader_name_;
  std::string outline_;
  Keeper keeper_;
  std::weak_ptr<const CompiledAsset> earlier_;
  std::shared_ptr<void> lease_;
  mutable std::shared_ptr<void> compiled_lease_;
  mutable std::once_flag compile_once_;
  // Among the threads of low priority.
  mutable std::once_flag slow_compile_once_;
  mutable std::atomic<bool> is_compiled_ = false;
  mutable Result<AssetPtr> compiled_;
};

// The part whose clock `spec` plays by. Null if it names its own.
[[nodiscard]] const Entry* PacerOf(const v1::Asset& spec, const Parts& parts);

// The full name of the clock that `spec` plays by.
[[nodiscard]] std::string ClockOf(const v1::Asset& spec, const Parts& parts);

// `parts` must outlive the result.
[[nodiscard]] PartFinder FinderOf(const Parts& parts);

// As Compile in kind.h.
[[nodiscard]] Result<AssetPtr> Compile(const v1::Asset& spec, const Parts& parts);

}  // namespace curvecast
