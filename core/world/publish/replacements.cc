#include "curvecast/core/world/publish/replacements.h"

#include <algorithm>
#include <map>
#include <string_view>

#include "curvecast/core/internal/meter.h"
#include "curvecast/core/world/assets/canonical_bytes.h"
#include "curvecast/core/world/assets/long_list.h"

namespace curvecast {
namespace {

Result<> CheckFits(const v1::Replacement& replacement, const v1::Asset& whole) {
  const v1::Asset& items = replacement.items();
  if (!whole.overlay().empty())
    return InvalidArgument("is in an overlay, whose assets can only be put whole");
  if (LongListSize(whole) == 0)
    return InvalidArgument("is a {} with no list of points, keys or frames", KindOf(whole).name);
  if (LongListSize(items) == 0) return InvalidArgument("items: has no points, keys or frames");
  if (items.kind_case() != whole.kind_case())
    return InvalidArgument("items: must be a {}, got a {}", KindOf(whole).name, KindOf(items).name);
  v1::Asset rest;
  CopyWithoutLongList(items, rest);
  v1::Asset bare;
  bare.set_name(items.name());
  ForLongList(items, [&](auto /*list_of*/, auto list_in) { list_in(bare); });
  if (!SameSpec(rest, bare)) {
    return InvalidArgument(
        "items: may have only a name, and points, keys or frames; leave out settings such as "
        "`kind`, which stay as they are");
  }
  const uint64_t end = uint64_t{replacement.first()} + LongListSize(items);
  if (std::cmp_less_equal(end, LongListSize(whole))) return {};
  return InvalidArgument("first: it has items 0 to {}, and no item {}; put the asset to add some",
                         LongListSize(whole) - 1, end - 1);
}

// `indexes` are those of the asset's replacements.
Result<AssetVersion> ReplacedIn(const Entry& entry, const v1::PublishRequest& publish,
                                std::vector<int> indexes) {
  std::ranges::stable_sort(indexes, {}, [&](int i) { return publish.replacements(i).first(); });
  v1::Asset added;
  std::vector<uint32_t> splices;
  uint32_t done = 0;
  for (const int i : indexes) {
    const v1::Replacement& replacement = publish.replacements(i);
    Result<> ok = CheckFits(replacement, entry.spec());
    if (ok && replacement.first() < done)
      ok = InvalidArgument("first: item {} is replaced twice", replacement.first());
    if (!ok) return Forward(ok, fmt::format("replacements[{}]: {}", i, AssetLabel(entry.key())));
    const auto count = static_cast<uint32_t>(LongListSize(replacement.items()));
    splices.insert(splices.end(), {replacement.first() - done, count, count});
    done = replacement.first() + count;
    added.MergeFrom(replacement.items());
  }
  const auto size = static_cast<uint32_t>(LongListSize(entry.spec()));
  splices.push_back(size - done);

  // The first edit after a start copies every item.
  constexpr size_t kBytesPerItem = 300;
  const internal::Accounted accounted(true);
  internal::Hold(size * kBytesPerItem);
  return Patcher(WithoutLongList(entry.stored()), added, splices, entry.version()).Finish();
}

}  // namespace

Result<std::vector<AssetVersion>> Replaced(const Snapshot& base,
                                           const v1::PublishRequest& publish) {
  std::map<std::string_view, std::vector<int>> by_name;
  for (int i = 0; i < publish.replacements_size(); ++i)
    by_name[publish.replacements(i).items().name()].push_back(i);
  std::vector<AssetVersion> versions;
  for (auto& [name, indexes] : by_name) {
    const auto entry = base.Get(name);
    if (!entry) return Forward(entry);
    auto version = ReplacedIn(**entry, publish, std::move(indexes));
    if (!version) return Forward(version);
    versions.push_back(std::move(*version));
  }
  return versions;
}

Result<> CheckGrowth(const Snapshot& base, const v1::PublishRequest& publish, size_t most_bytes) {
  std::map<const Entry*, int64_t> growths;
  for (const v1::Replacement& replacement : publish.replacements()) {
    const v1::Asset& items = replacement.items();
    const Entry* entry = base.Find(items.name()).get();
    if (entry == nullptr || !CheckFits(replacement, entry->spec())) continue;
    const auto bytes_of = [size = LongListSize(items)](const v1::Asset& spec, size_t first) {
      return static_cast<int64_t>(ListExcerpt(spec, {first, first + size}).spec().ByteSizeLong());
    };
    growths[entry] += bytes_of(items, 0) - bytes_of(entry->spec(), replacement.first());
  }
  for (const auto& [entry, growth] : growths) {
    const size_t bytes = growth > 0 ? entry->spec().ByteSizeLong() + growth : 0;
    if (bytes <= most_bytes) continue;
    return Fail(ErrorCode::kResourceExhausted,
                "{}: would have {} bytes, and a publish may have at most {}; see the server's flag "
                "--max-publish-bytes",
                AssetLabel(entry->key()), bytes, most_bytes);
  }
  return {};
}

}  // namespace curvecast
