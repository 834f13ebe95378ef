// The targets for chains of patches: in memory, and in a store.

#include "curvecast/core/world/publish/patches.h"

#include <memory>

#include "curvecast/core/world/assets/canonical_bytes.h"
#include "curvecast/core/world/assets/long_list.h"
#include "curvecast/core/world/revisions/commit.h"
#include "curvecast/server/store/sqlite_store.h"
#include "curvecast/tests/fuzz/patch_chain.h"
#include "curvecast/tests/fuzz/readers.h"
#include "curvecast/tests/fuzz/require.h"
#include "curvecast/tests/support/scratch_folder.h"

namespace curvecast {
namespace {

bool IsSameVersion(const v1::StoredAsset& a, const v1::StoredAsset& b) {
  return CanonicalBytes(a) == CanonicalBytes(b);
}

template <typename T>
bool IsDataLoss(const Result<T>& result) {
  return !result && result.error().code == ErrorCode::kDataLoss;
}

AssetVersion PatchedInSlices(const v1::StoredAsset& put, const AssetVersion& base) {
  Patcher patcher(put, base);
  for (internal::Slice slice{1}; !patcher.Work(slice);) slice.left = 1;
  return patcher.Finish();
}

void CheckFoundPatch(const v1::StoredAsset& old, const v1::StoredAsset& now) {
  const auto found = PatchTo(now.spec(), &old);
  Require(!IsUnchanged(old, now.spec(), found) || SameSpec(old.spec(), now.spec()),
          "no change is overlooked");
  if (!found) return;
  v1::StoredAsset again = old;
  Require(ApplyInPlace(*found, again) && SameSpec(again.spec(), now.spec()),
          "a patch that is found makes the new version");
}

// A patch that does not fit may be found out when it is written, or only when it is read.
void CheckMisfit(Store& store, const v1::Commit& commit) {
  const Result<> appended = store.Append(commit);
  Require(appended ? IsDataLoss(store.ReadSnapshot(commit.revision())) : IsDataLoss(appended),
          "a patch that does not fit is reported as damage");
}

void CheckKept(const Store& store, const std::vector<ChainLink>& chain, uint64_t oldest) {
  for (uint64_t revision = oldest; revision <= chain.size(); ++revision) {
    const ChainLink& link = chain[revision - 1];
    const auto snapshot = store.ReadSnapshot(revision);
    Require(snapshot && snapshot->puts_size() == 1 && IsSameVersion(snapshot->puts(0), *link.whole),
            "each version that is kept is read back whole");
    if (revision == oldest) continue;
    const bool takes = revision % 3 != 0;
    const auto commit = store.ReadCommit(revision, [&](const v1::StoredAsset&) { return takes; });
    Require(commit && commit->puts_size() == 1 &&
                (IsSameVersion(commit->puts(0), *link.whole) ||
                 (takes && IsSameVersion(commit->puts(0), link.put))),
            "a commit has the whole version, or the patch if that is taken");
  }
}

}  // namespace

bool FuzzPatches(std::string_view input) {
  const std::vector<ChainLink> chain = ReadChain(input);
  v1::StoredAsset in_place;
  std::unique_ptr<AssetVersion> shared;
  for (const auto& [put, whole] : chain) {
    const v1::StoredAsset before = in_place;
    Require(CheckPatch(put, shared ? &shared->stored() : nullptr).has_value() == whole.has_value(),
            "CheckPatch passes the patches that fit, and no other");
    if (!whole) {
      Require(
          !shared || (IsDataLoss(ApplyInPlace(put, in_place)) && IsSameVersion(in_place, before)),
          "a patch that does not fit changes nothing");
      return false;
    }
    Require(ApplyInPlace(put, in_place) && IsSameVersion(in_place, *whole),
            "ApplyInPlace makes the version");
    auto next = std::make_unique<AssetVersion>(put.has_patch() ? PatchedInSlices(put, *shared)
                                                               : AssetVersion(put));
    if (put.revision() % 4 == 0) next = std::make_unique<AssetVersion>(next->Shared());
    Require(!shared || IsSameVersion(shared->stored(), before), "a Patcher leaves its base alone");
    // As a replica does, this frees the base, whose items the next version may share.
    while (shared && shared->Shorten() > 0) {
    }
    shared = std::move(next);
    Require(IsSameVersion(shared->stored(), *whole), "a Patcher makes the version");
    CheckFoundPatch(before, *whole);
  }
  return !chain.empty();
}

bool FuzzStoredPatches(std::string_view input) {
  std::vector<ChainLink> chain = ReadChain(input);
  if (chain.empty()) return false;
  const ScratchFolder folder;
  const auto opened = OpenSqliteStore(folder.path() / "store");
  Require(opened.has_value(), "a new store opens");
  Store& store = **opened;
  v1::Commit commit = WithoutPuts(FirstCommit(/*commit_id=*/1, /*server_ms=*/0));
  Require(store.Append(commit).has_value(), "a new store takes its first commit");
  for (const auto& [put, whole] : chain) {
    commit.set_revision(put.revision());
    commit.clear_puts();
    *commit.add_puts() = put;
    if (!whole) {
      // With no version before it, only a patch that makes nothing out of nothing passes.
      if (put.revision() > 1) CheckMisfit(store, commit);
      chain.pop_back();
      CheckKept(store, chain, /*oldest=*/1);
      return false;
    }
    Require(store.Append(commit).has_value(), "a patch that fits is stored");
  }
  CheckKept(store, chain, /*oldest=*/1);
  const uint64_t oldest = 1 + input.size() % chain.size();
  Require(store.Compact(oldest, {}) && store.Reclaim(0, [] { return false; }), "a store compacts");
  CheckKept(store, chain, oldest);
  return true;
}

}  // namespace curvecast
