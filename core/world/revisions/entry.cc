#include "curvecast/core/world/revisions/entry.h"

#include "curvecast/core/internal/meter.h"
#include "curvecast/core/world/assets/any_message.h"
#include "curvecast/core/world/assets/known_fields.h"
#include "curvecast/core/world/assets/references.h"

namespace curvecast {

Entry::Entry(v1::StoredAsset stored, Parts parts, Keeper keeper)
    : stored_(std::move(stored)),
      parts_(std::move(parts)),
      clock_name_(ClockOf(spec())),
      keeper_(keeper) {
  if (keeper_ == Keeper::kCatalog || internal::Meter::Current() == nullptr) return;
  internal::HeldMemory memory;
  const size_t bytes = MemoryOf(stored_);
  internal::Hold(sizeof(Entry) + bytes);
  internal::Spend(20 + bytes / 40);
  lease_ = memory.Lease();
}

Result<AssetPtr> Entry::CompileNow() const {
  const auto known = CheckAllKnown(state());
  return known ? Compile(spec(), parts_) : Forward(known, AssetLabel(key()) + ": state");
}

const Result<AssetPtr>& Entry::Compiled() const {
  if (is_compiled_) return compiled_;
  if (keeper_ == Keeper::kCaller) {
    // Callers may race, so that none waits for another or is ended by another's meter.
    internal::HeldMemory memory;
    auto compiled = CompileNow();
    std::call_once(compile_once_, [&] {
      compiled_ = std::move(compiled);
      compiled_lease_ = memory.Lease();
      is_compiled_ = true;
    });
    return compiled_;
  }
  std::call_once(compile_once_, [this] {
    const internal::MeterScope unmetered(nullptr);
    compiled_ = CompileNow();
    is_compiled_ = true;
  });
  return compiled_;
}

const Result<AssetPtr>& Entry::CompiledForCaller() const {
  if (!is_compiled_) compiled_ = CompileNow();
  is_compiled_ = true;
  return compiled_;
}

Result<> Entry::Usable() const {
  if (Compiled()) return {};
  return Failure(Error{ErrorCode::kFailedPrecondition, Compiled().error().message});
}

EntryPtr Entry::With(const std::function<void(v1::StoredAsset&)>& change) const {
  auto entry = std::make_shared<Entry>(stored_);
  change(entry->stored_);
  entry->compiled_ = Compiled();
  entry->is_compiled_ = true;
  return entry;
}

PartFinder FinderOf(const Parts& parts) {
  return [&parts](const std::string& name) {
    for (const EntryPtr& part : parts) {
      if (part->key() == name) return Part{&part->spec(), &part->Compiled()};
    }
    return Part{};
  };
}

Result<AssetPtr> Compile(const v1::Asset& spec, const Parts& parts) {
  return Compile(spec, FinderOf(parts));
}

}  // namespace curvecast
