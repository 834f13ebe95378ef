#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "curvecast/core/internal/stages.h"
#include "curvecast/core/result.h"
#include "curvecast/v1/commit.pb.h"

namespace curvecast {

// A whole StoredAsset, which may share the items of its long list with other versions of the asset.
class AssetVersion {
 public:
  // Up to so many items are quicker to copy than to share.
  static constexpr uint32_t kMostUnshared = 8;

  // It shares nothing, so the first version that is made from it copies the items.
  AssetVersion(v1::StoredAsset stored = {})  // NOLINT(google-explicit-constructor)
      : stored_(std::move(stored)) {}
  AssetVersion(AssetVersion&&) = default;
  ~AssetVersion();

  // A copy, which shares what it can.
  [[nodiscard]] AssetVersion Shared() const;

  [[nodiscard]] const v1::StoredAsset& stored() const { return stored_; }
  // The long list, and the kind, must be left as they are.
  [[nodiscard]] v1::StoredAsset& stored() { return stored_; }

  // Whether it is known that no patch makes it from the version before, so that none is looked for
  // again.
  [[nodiscard]] bool is_rewritten() const { return is_rewritten_; }
  void NoteRewritten() { is_rewritten_ = true; }

  // Lets go of the end of a long list, and returns of how many items. 0 once it is short.
  int Shorten();

 private:
  friend class Patcher;

  struct Block {
    std::shared_ptr<const v1::Asset> owner;
    // Of its list, which is seldom in the cache.
    size_t size;
  };

  v1::StoredAsset stored_;
  // Unless this is empty, the list only points at the items, which belong to these, in order.
  std::vector<Block> blocks_;
  bool is_rewritten_ = false;
};

[[nodiscard]] inline std::span<const uint32_t> SplicesOf(const v1::StoredAsset& put) {
  return {put.patch().splices().data(), static_cast<size_t>(put.patch().splices_size())};
}

// Fails with kDataLoss unless `put` is whole, or is a patch that fits `base`, which may be null.
[[nodiscard]] Result<> CheckPatch(const v1::StoredAsset& put, const v1::StoredAsset* base);

// Makes a version from an earlier one and some new items, a slice at a time.
class Patcher {
 public:
  // `splices` are as in v1::Patch, and must fit `base` and the list of `items`. All three must
  // outlive this. `outline` is the rest of the version.
  Patcher(v1::StoredAsset outline, const v1::Asset& items, std::span<const uint32_t> splices,
          const AssetVersion& base);
  // The same for a put that CheckPatch has passed.
  Patcher(const v1::StoredAsset& put, const AssetVersion& base);

  // True once it is whole.
  [[nodiscard]] bool Work(internal::Slice& slice);
  [[nodiscard]] const v1::Asset& spec() const { return made_.stored().spec(); }
  // Does any work that is left. Call it once.
  [[nodiscard]] AssetVersion Finish();

 private:
  // Each takes some of the `left_` items of this step, and returns what that cost.
  int64_t Keep();
  int64_t Copy(const v1::Asset& from, size_t& next, size_t most);

  const v1::Asset& items_;
  std::span<const uint32_t> splices_;
  const AssetVersion& base_;
  AssetVersion made_;

  // How many of `splices_` have been begun, and what is left of the last.
  size_t steps_ = 0;
  size_t left_ = 0;
  size_t next_old_ = 0;
  size_t next_new_ = 0;
  // The base's first block that ends after `next_old_`, or one before that, and its first item.
  size_t block_ = 0;
  size_t block_start_ = 0;
  // The last block of `made_`, unless that is shared.
  v1::Asset* open_ = nullptr;
};

}  // namespace curvecast
