#include "curvecast/core/world/revisions/entry.h"

#include "curvecast/core/world/assets/known_fields.h"

namespace curvecast {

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

EntryPtr Entry::WithState(v1::AssetState state) const {
  auto entry = std::make_shared<Entry>(stored_);
  *entry->stored_.mutable_state() = std::move(state);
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
