#include "curvecast/tests/fuzz/patch_chain.h"

#include <algorithm>
#include <utility>

#include "curvecast/core/world/assets/long_list.h"

namespace curvecast {
namespace {

void AddNumberedItems(v1::Asset& spec, uint64_t count, int& number) {
  for (uint64_t i = 0; i < count; ++i, ++number) {
    if (spec.has_spline()) spec.mutable_spline()->add_points()->set_roll(number);
    if (spec.has_track()) spec.mutable_track()->add_keys()->set_time_ms(number);
    if (spec.has_frame_track()) spec.mutable_frame_track()->add_frames()->set_index(number);
  }
}

void MakeFit(v1::StoredAsset& put, const v1::StoredAsset& base) {
  put.mutable_patch()->set_base_revision(base.revision());
  auto& splices = *put.mutable_patch()->mutable_splices();
  splices.Resize((splices.size() + 2) / 3 * 3, 0);
  auto old_left = static_cast<uint32_t>(LongListSize(base.spec()));
  auto new_left = static_cast<uint32_t>(LongListSize(put.spec()));
  for (int i = 0; i < splices.size(); ++i) {
    uint32_t& left = i % 3 == 2 ? new_left : old_left;
    splices[i] = std::min(splices[i], left);
    left -= splices[i];
  }
  if (old_left + new_left == 0) return;
  for (const uint32_t count : {old_left, 0U, new_left}) splices.Add(count);
}

// An item at a time, and with none of the product's code for patches.
std::optional<v1::StoredAsset> PatchedByHand(const v1::StoredAsset& put,
                                             const v1::StoredAsset& base) {
  if (!put.has_patch()) return put;
  const auto& splices = put.patch().splices();
  if (splices.size() % 3 != 0 || put.patch().base_revision() != base.revision() ||
      put.spec().kind_case() != base.spec().kind_case()) {
    return std::nullopt;
  }
  v1::StoredAsset whole = put;
  whole.clear_patch();
  bool fits = std::all_of(splices.begin(), splices.end(), [](uint32_t n) { return n == 0; });
  ForLongList(put.spec(), [&](auto list_of, auto list_in) {
    const auto& old_items = list_of(base.spec());
    const auto& new_items = list_of(put.spec());
    auto& list = list_in(*whole.mutable_spec());
    list.Clear();
    fits = false;
    int next_old = 0;
    int next_new = 0;
    for (int step = 0; step < splices.size(); ++step) {
      const auto& from = step % 3 == 2 ? new_items : old_items;
      int& next = step % 3 == 2 ? next_new : next_old;
      for (uint32_t i = 0; i < splices[step]; ++i, ++next) {
        if (next == from.size()) return;
        if (step % 3 != 1) *list.Add() = from[next];
      }
    }
    fits = next_old == old_items.size() && next_new == new_items.size();
  });
  return fits ? std::optional(std::move(whole)) : std::nullopt;
}

}  // namespace

std::vector<ChainLink> ReadChain(std::string_view input) {
  constexpr size_t kMostLinks = 12;
  v1::Commit commit;
  if (!commit.ParseFromString(std::string(input))) return {};
  std::vector<ChainLink> chain;
  int number = 1;
  for (v1::StoredAsset& put : *commit.mutable_puts()) {
    const auto& base = chain.empty() ? v1::StoredAsset::default_instance() : *chain.back().whole;
    put.set_revision(chain.size() + 1);
    put.mutable_spec()->set_name("long");
    AddNumberedItems(*put.mutable_spec(), put.run() % 1024, number);
    if (put.has_patch() && put.patch().base_revision() == 0) MakeFit(put, base);
    auto whole = chain.empty() && put.has_patch() ? std::nullopt : PatchedByHand(put, base);
    chain.push_back({std::move(put), std::move(whole)});
    if (!chain.back().whole || chain.size() == kMostLinks) break;
  }
  return chain;
}

}  // namespace curvecast
