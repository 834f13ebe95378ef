#include "curvecast/core/world/revisions/memo.h"

#include "curvecast/core/internal/meter.h"

namespace curvecast {

bool Memo::IsInUse() { return internal::Meter::Current() == nullptr; }

std::shared_ptr<const void> Memo::Find(const std::string& key) const {
  const Slots* slots = slots_;
  const size_t first = std::hash<std::string>()(key) % kSlots;
  for (size_t i = first; slots != nullptr && i < first + kWays; ++i) {
    const auto kept = (*slots)[i].Load();
    if (kept && kept->key == key) return kept->value;
  }
  return nullptr;
}

void Memo::Keep(std::string key, std::shared_ptr<const void> value) {
  Slots* slots = slots_;
  if (slots == nullptr) {
    auto made = std::make_unique<Slots>();
    if (slots_.compare_exchange_strong(slots, made.get())) slots = made.release();
  }
  const size_t hash = std::hash<std::string>()(key);
  size_t chosen = hash % kSlots + hash / kSlots % kWays;
  for (size_t i = hash % kSlots; i < hash % kSlots + kWays; ++i) {
    if (!(*slots)[i].Load()) chosen = i;
  }
  (*slots)[chosen].Store(std::make_shared<Kept>(Kept{std::move(key), std::move(value)}));
}

}  // namespace curvecast
