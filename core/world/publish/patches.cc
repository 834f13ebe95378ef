#include "curvecast/core/world/publish/patches.h"

#include <algorithm>
#include <bit>
#include <ranges>
#include <type_traits>
#include <utility>

#include "curvecast/core/internal/meter.h"
#include "curvecast/core/internal/prefetch.h"
#include "curvecast/core/world/assets/any_message.h"
#include "curvecast/core/world/assets/canonical_bytes.h"
#include "curvecast/core/world/assets/long_list.h"
#include "curvecast/v1/fields.h"

namespace curvecast {
namespace {

// Whether two values have the same bits. One with an unknown field is like no other.
struct SameBits {
  template <typename T>
  bool operator()(const T& a, const T& b) const {
    if constexpr (std::is_same_v<T, double>) {
      return std::bit_cast<uint64_t>(a) == std::bit_cast<uint64_t>(b);
    } else if constexpr (std::is_base_of_v<Message, T>) {
      return &a == &b ||
             (SameFields(a, b, *this) && !FirstUnknownField(a) && !FirstUnknownField(b));
    } else if constexpr (requires { typename T::mapped_type; }) {
      const auto is_in_b = [&](const auto& entry) {
        const auto found = b.find(entry.first);
        return found != b.end() && (*this)(entry.second, found->second);
      };
      return a.size() == b.size() && (a.empty() || std::all_of(a.begin(), a.end(), is_in_b));
    } else if constexpr (std::ranges::range<T> && !std::is_same_v<T, std::string>) {
      return std::equal(a.begin(), a.end(), b.begin(), b.end(), *this);
    } else {
      static_assert(!std::is_floating_point_v<T>);
      return a == b;
    }
  }
};

// How many items two lists begin with alike.
template <typename Item>
size_t CountSame(std::span<const Item* const> old, std::span<const Item* const> now) {
  constexpr size_t kAhead = 8;
  const size_t most = std::min(old.size(), now.size());
  size_t i = 0;
  for (; i < most && SameBits()(*old[i], *now[i]); ++i) {
    if (i + kAhead >= most || old[i + kAhead] == now[i + kAhead]) continue;
    internal::PrefetchAll(old[i + kAhead]);
    internal::PrefetchAll(now[i + kAhead]);
  }
  return i;
}

struct Skip {
  int old_items;
  int new_items;
};

// How far past a difference two lists next agree, or else their ends. It finds any number of
// stretches that are replaced by as many items, inserted or deleted, and a last one of any shape.
template <typename Item>
Skip SkipDifference(std::span<const Item* const> old, std::span<const Item* const> now) {
  const int old_size = static_cast<int>(old.size());
  const int new_size = static_cast<int>(now.size());
  const int growth = new_size - old_size;
  for (int far = 0; far < std::max(old_size, new_size); ++far) {
    const Skip ends_aligned = {far + std::max(0, -growth), far + std::max(0, growth)};
    for (const Skip skip : {Skip{far, far}, ends_aligned, Skip{far, 0}, Skip{0, far}}) {
      if (skip.old_items < old_size && skip.new_items < new_size &&
          SameBits()(*old[skip.old_items], *now[skip.new_items])) {
        return skip;
      }
    }
  }
  return {old_size, new_size};
}

// Fills `splices` and `added`. False once too much is new.
template <typename Item>
bool FindSplices(const google::protobuf::RepeatedPtrField<Item>& old_list,
                 const google::protobuf::RepeatedPtrField<Item>& new_list,
                 google::protobuf::RepeatedField<uint32_t>& splices,
                 google::protobuf::RepeatedPtrField<Item>& added) {
  std::span<const Item* const> old(old_list.data(), old_list.size());
  std::span<const Item* const> now(new_list.data(), new_list.size());
  int room = new_list.size() / 4;
  while (!old.empty() || !now.empty()) {
    const size_t kept = CountSame(old, now);
    const Skip skip = SkipDifference(old.subspan(kept), now.subspan(kept));
    // A splice counts too, so that scattered deletions are not taken as free.
    room -= std::max(1, skip.new_items);
    if (room < 0) return false;
    splices.Add(static_cast<uint32_t>(kept));
    splices.Add(skip.old_items);
    splices.Add(skip.new_items);
    for (const Item* item : now.subspan(kept, skip.new_items)) *added.Add() = *item;
    old = old.subspan(kept + skip.old_items);
    now = now.subspan(kept + skip.new_items);
  }
  return true;
}

template <typename List>
void Splice(std::span<const uint32_t> splices, List& added, List& list) {
  int at = 0;
  auto next = added.begin();
  for (; !splices.empty(); splices = splices.subspan(3)) {
    at += static_cast<int>(splices[0]);
    int going = static_cast<int>(splices[1]);
    int coming = static_cast<int>(splices[2]);
    for (; going > 0 && coming > 0; --going, --coming) list[at++] = std::move(*next++);
    list.DeleteSubrange(at, going);
    for (int i = 0; i < coming; ++i) list.Add(std::move(*next++));
    std::rotate(list.pointer_begin() + at, list.pointer_end() - coming, list.pointer_end());
    at += coming;
  }
}

}  // namespace

std::optional<v1::StoredAsset> PatchTo(const v1::Asset& now, const v1::StoredAsset* old) {
  if (old == nullptr || old->spec().kind_case() != now.kind_case() ||
      std::min(LongListSize(old->spec()), LongListSize(now)) <= kShortList) {
    return std::nullopt;
  }
  v1::StoredAsset put;
  CopyWithoutLongList(now, *put.mutable_spec());
  put.mutable_patch()->set_base_revision(old->revision());
  bool is_small = false;
  ForLongList(now, [&](auto list_of, auto list_in) {
    is_small = FindSplices(list_of(old->spec()), list_of(now),
                           *put.mutable_patch()->mutable_splices(), list_in(*put.mutable_spec()));
  });
  return is_small ? std::optional(std::move(put)) : std::nullopt;
}

std::optional<v1::StoredAsset> PatchTo(const v1::StoredAsset& now, const v1::StoredAsset* old) {
  std::optional<v1::StoredAsset> put = PatchTo(now.spec(), old);
  if (!put) return put;
  CopyFields(now, *put, [](int number) { return number != v1::StoredAsset::kSpecFieldNumber; });
  CopyUnknownFields(now, *put);
  return put;
}

bool IsUnchanged(const v1::StoredAsset& old, const v1::Asset& now,
                 const std::optional<v1::StoredAsset>& patch) {
  if (patch) {
    const uint32_t keep_all[] = {static_cast<uint32_t>(LongListSize(now)), 0, 0};
    return std::ranges::equal(SplicesOf(*patch), keep_all) &&
           SameSpec(WithoutLongList(old).spec(), patch->spec());
  }
  bool may_be = old.spec().kind_case() == now.kind_case();
  ForLongList(now, [&](auto list_of, auto /*list_in*/) {
    may_be = may_be && SameBits()(list_of(old.spec()), list_of(now));
  });
  return may_be && SameSpec(old.spec(), now);
}

EntryPtr PatchOrWhole(const EntryPtr& now, const Entry* old) {
  if (old == nullptr) return now;
  if (now->version().is_rewritten() && now->stored().revision() != old->stored().revision())
    return now;
  auto put = PatchTo(now->stored(), &old->stored());
  return put ? std::make_shared<Entry>(std::move(*put)) : now;
}

AssetVersion VersionAfter(const AssetVersion* old, const v1::Asset& spec,
                          const std::optional<v1::StoredAsset>& patch) {
  constexpr size_t kCopies = 3;
  const auto size = static_cast<uint32_t>(LongListSize(spec));
  if (patch) {
    internal::Hold(kCopies * (MemoryOf(*patch) + size * sizeof(void*)));
    return Patcher(*patch, *old).Finish();
  }
  internal::Hold(kCopies * MemoryOf(spec));
  v1::StoredAsset stored;
  if (size <= AssetVersion::kMostUnshared) {
    *stored.mutable_spec() = spec;
    return stored;
  }
  CopyWithoutLongList(spec, *stored.mutable_spec());
  const uint32_t add_all[] = {0, 0, size};
  AssetVersion version = Patcher(std::move(stored), spec, add_all, AssetVersion()).Finish();
  version.NoteRewritten();
  return version;
}

Result<> ApplyInPlace(v1::StoredAsset put, v1::StoredAsset& whole) {
  if (auto fits = CheckPatch(put, &whole); !fits) return fits;
  if (put.has_patch()) {
    ForLongList(put.spec(), [&](auto /*list_of*/, auto list_in) {
      auto& list = list_in(*whole.mutable_spec());
      auto& added = list_in(*put.mutable_spec());
      Splice(SplicesOf(put), added, list);
      added.Swap(&list);
    });
    put.clear_patch();
  }
  whole = std::move(put);
  return {};
}

}  // namespace curvecast
