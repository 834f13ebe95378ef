#include "curvecast/core/world/revisions/asset_version.h"

#include <algorithm>
#include <utility>

#include "curvecast/core/internal/meter.h"
#include "curvecast/core/world/assets/long_list.h"
#include "curvecast/core/world/assets/name.h"

namespace curvecast {
namespace {

// An edit copies the blocks that it touches, and points at all the others.
constexpr size_t kItemsInBlock = 128;

}  // namespace

AssetVersion::~AssetVersion() {
  if (!blocks_.empty()) DisownItems(*stored_.mutable_spec(), LongListSize(stored_.spec()));
}

AssetVersion AssetVersion::Shared() const {
  const uint32_t keep_all[] = {static_cast<uint32_t>(LongListSize(stored_.spec()))};
  if (keep_all[0] <= kMostUnshared) return stored_;
  AssetVersion copy = Patcher(WithoutLongList(stored_), stored_.spec(), keep_all, *this).Finish();
  copy.is_rewritten_ = is_rewritten_;
  return copy;
}

int AssetVersion::Shorten() {
  v1::Asset& spec = *stored_.mutable_spec();
  if (LongListSize(spec) <= kShortList) return 0;
  if (blocks_.empty()) {
    ShortenLongList(spec, kShortList);
    return kShortList;
  }
  const auto count = static_cast<int>(blocks_.back().size);
  DisownItems(spec, count);
  blocks_.pop_back();
  return count;
}

Result<> CheckPatch(const v1::StoredAsset& put, const v1::StoredAsset* base) {
  if (!put.has_patch()) return {};
  uint64_t old_items = 0;
  uint64_t new_items = 0;
  int step = 0;
  for (const uint32_t count : put.patch().splices())
    (++step % 3 == 0 ? new_items : old_items) += count;
  if (base != nullptr && step % 3 == 0 && base->revision() == put.patch().base_revision() &&
      base->spec().kind_case() == put.spec().kind_case() &&
      std::cmp_equal(old_items, LongListSize(base->spec())) &&
      std::cmp_equal(new_items, LongListSize(put.spec()))) {
    return {};
  }
  return Fail(ErrorCode::kDataLoss, "{}: its patch does not fit the version before it",
              AssetLabel(put.spec().name()));
}

Patcher::Patcher(v1::StoredAsset outline, const v1::Asset& items, std::span<const uint32_t> splices,
                 const AssetVersion& base)
    : items_(items), splices_(splices), base_(base), made_(std::move(outline)) {
  made_.stored_.clear_patch();
}

Patcher::Patcher(const v1::StoredAsset& put, const AssetVersion& base)
    : Patcher(WithoutLongList(put), put.spec(), SplicesOf(put), base) {}

bool Patcher::Work(internal::Slice& slice) {
  while (left_ > 0 || steps_ < splices_.size()) {
    if (slice.spent()) return false;
    if (left_ == 0) {
      left_ = splices_[steps_++];
    } else if (steps_ % 3 == 1) {
      slice.left -= Keep();
    } else if (steps_ % 3 == 2) {
      next_old_ += std::exchange(left_, 0);
    } else {
      slice.left -= Copy(items_, next_new_, left_);
    }
  }
  return true;
}

AssetVersion Patcher::Finish() {
  internal::Slice endless;
  std::ignore = Work(endless);
  return std::move(made_);
}

int64_t Patcher::Keep() {
  const v1::Asset& old = base_.stored_.spec();
  if (base_.blocks_.empty()) return Copy(old, next_old_, left_);
  size_t size = 0;
  while (block_start_ + (size = base_.blocks_[block_].size) <= next_old_) {
    block_start_ += size;
    ++block_;
  }
  // A small block beside a change is joined to it, or blocks would get ever smaller.
  const bool joins =
      size < kItemsInBlock / 2 && (open_ != nullptr || (size == left_ && steps_ < splices_.size()));
  if (block_start_ != next_old_ || size > left_ || joins)
    return Copy(old, next_old_, std::min(left_, block_start_ + size - next_old_));
  made_.blocks_.push_back(base_.blocks_[block_]);
  ShareItems(old, {next_old_, next_old_ + size}, *made_.stored_.mutable_spec());
  open_ = nullptr;
  next_old_ += size;
  left_ -= size;
  return 1'000;
}

int64_t Patcher::Copy(const v1::Asset& from, size_t& next, size_t most) {
  size_t had = open_ != nullptr ? LongListSize(*open_) : kItemsInBlock;
  if (had == kItemsInBlock) {
    const auto block = std::make_shared<v1::Asset>();
    made_.blocks_.push_back({block, 0});
    open_ = block.get();
    had = 0;
  }
  const size_t count = std::min(most, kItemsInBlock - had);
  internal::Spend(2 * count);
  open_->MergeFrom(ListExcerpt(from, {next, next + count}).spec());
  made_.blocks_.back().size = had + count;
  ShareItems(*open_, {had, had + count}, *made_.stored_.mutable_spec());
  next += count;
  left_ -= count;
  return 500 + 250 * static_cast<int64_t>(count);
}

}  // namespace curvecast
