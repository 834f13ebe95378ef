#include "curvecast/core/world/revisions/entry.h"

#include "curvecast/core/world/assets/known_fields.h"
#include "curvecast/core/world/assets/references.h"

namespace curvecast {

Entry::Entry(v1::StoredAsset stored, Parts parts)
    : stored_(std::move(stored)), parts_(std::move(parts)), clock_name_(ClockOf(spec())) {}

const Result<AssetPtr>& Entry::Compiled() const {
  std::call_once(compile_once_, [this] {
    const auto known = CheckAllKnown(state());
    compiled_ = known ? Compile(spec(), parts_) : Forward(known, AssetLabel(key()) + ": state");
  });
  return compiled_;
}

Result<> Entry::Usable() const {
  if (Compiled()) return {};
  return Failure(Error{ErrorCode::kFailedPrecondition, Compiled().error().message});
}

EntryPtr Entry::With(const std::function<void(v1::StoredAsset&)>& change) const {
  auto entry = std::make_shared<Entry>(stored_);
  change(entry->stored_);
  std::call_once(entry->compile_once_, [&] { entry->compiled_ = Compiled(); });
  return entry;
}

Result<AssetPtr> Compile(const v1::Asset& spec, const Parts& parts) {
  return Compile(spec, [&](const std::string& name) {
    for (const EntryPtr& part : parts) {
      if (part->key() == name) return Part{&part->spec(), &part->Compiled()};
    }
    return Part{};
  });
}

}  // namespace curvecast
