#pragma once

// The one table of what handles stand for. A handle is a slot's index and how often that slot has
// been used, so a stale one is told from a live one without a lock.

#include <array>
#include <atomic>
#include <cstdint>
#include <memory>

#include "curvecast/core/result.h"

namespace curvecast::c {

enum class HandleKind : uint32_t { kReplica = 1, kRelay, kView, kTarget, kMovers, kReply };

// A subclass has a `static constexpr HandleKind kKind`.
struct Object {
  virtual ~Object() = default;
};

namespace table {

inline constexpr uint32_t kSlotsInChunk = 1 << 10;
inline constexpr uint32_t kSlots = 1 << 20;

struct Slot {
  // The kind above the handle. A free slot has the kind 0, and the handle that it had last.
  std::atomic<uint64_t> key = 0;
  Object* object = nullptr;
  Slot* next_free = nullptr;
};

// Never freed.
extern std::array<std::atomic<Slot*>, kSlots / kSlotsInChunk> chunks;

[[nodiscard, gnu::always_inline]] inline Slot* SlotOf(uint32_t id) {
  Slot* const chunk = chunks[id % kSlots / kSlotsInChunk].load(std::memory_order_acquire);
  return chunk != nullptr ? chunk + id % kSlotsInChunk : nullptr;
}

[[nodiscard]] constexpr uint64_t KeyOf(HandleKind kind, uint32_t id) {
  return static_cast<uint64_t>(kind) << 32 | id;
}

}  // namespace table

// Null unless `id` is a live handle of this kind.
template <typename T>
[[nodiscard, gnu::always_inline]] inline T* Find(uint32_t id) {
  const table::Slot* slot = table::SlotOf(id);
  const bool live =
      slot != nullptr && slot->key.load(std::memory_order_acquire) == table::KeyOf(T::kKind, id);
  return live ? static_cast<T*>(slot->object) : nullptr;
}

// Why Find gave null.
[[nodiscard, gnu::cold]] Failure BadHandle(const char* argument, uint32_t id);

// Gives `object` a handle, in `id`.
[[nodiscard]] Result<> Adopt(HandleKind kind, std::unique_ptr<Object> object, uint32_t& id);

template <typename T>
[[nodiscard]] Result<> Adopt(std::unique_ptr<T> object, uint32_t& id) {
  return Adopt(T::kKind, std::move(object), id);
}

}  // namespace curvecast::c
