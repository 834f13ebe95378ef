#include "curvecast/core/world/revisions/entry_compiler.h"

#include <utility>

#include "curvecast/core/internal/meter.h"
#include "curvecast/core/world/assets/canonical_bytes.h"
#include "curvecast/core/world/assets/known_fields.h"
#include "curvecast/core/world/assets/long_list.h"

namespace curvecast {

bool EntryCompiler::CheckKnown(internal::Stages& stages) {
  constexpr int64_t kItemCost = 250;
  const v1::Asset& spec = entry_.spec();
  const int size = LongListSize(spec);
  const bool is_long = size > kShortList;
  if (stages.Once(2'000 + (is_long ? 0 : size * kItemCost))) {
    v1::Asset outline;
    if (is_long) CopyWithoutLongList(spec, outline);
    if (is_long) entry_.outline_ = CanonicalBytes(outline);
    if (!CheckAllKnown(entry_.state()) || !CheckAllKnown(is_long ? outline : spec)) return false;
  }
  const internal::IndexRange items = stages.Loop(is_long ? size : 0, kItemCost);
  return items.from == items.to || CheckAllKnown(ListExcerpt(spec, items).spec());
}

bool EntryCompiler::Work(internal::Slice& slice) {
  const internal::MeterScope unmetered(nullptr);
  internal::Stages stages(slice, bookmark_);
  const auto finish = [&](Result<AssetPtr> compiled) {
    entry_.compiled_ = std::move(compiled);
    entry_.is_compiled_ = true;
    // A spline whose junctions stay put outlives the versions of the splines that they are on.
    entry_.parts_.clear();
    return true;
  };
  // Only a check of the whole can name the field.
  if (!entry_.overlay().empty() || !CheckKnown(stages)) return finish(entry_.CompileNow());
  if (stages.paused()) return false;

  const v1::Asset& spec = entry_.spec();
  const AssetKind& kind = KindOf(spec);
  if (kind.builder != nullptr && !builder_) {
    auto builder = kind.builder(spec);
    if (!builder) return finish(Forward(builder, AssetLabel(spec.name())));
    builder_ = std::move(*builder);
    builder_->earlier = entry_.earlier_.lock();
  }
  if (!builder_ && !stages.Once(1'000 + 100 * int64_t{kind.size(spec).items})) return false;
  const PartFinder parts = FinderOf(entry_.parts());
  auto compiled = builder_ ? builder_->Build(spec, parts, stages) : kind.compile(spec, parts);
  if (!compiled) return finish(Forward(compiled, AssetLabel(spec.name())));
  return *compiled != nullptr && finish(std::move(compiled));
}

}  // namespace curvecast
