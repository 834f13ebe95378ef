#include "curvecast/client/c/handles.h"

#include <mutex>
#include <utility>

#include "curvecast/client/c/boundary.h"

namespace curvecast::c {
namespace {

using table::kSlots;
using table::kSlotsInChunk;
using table::Slot;

// Guards these, and every change to a slot.
std::mutex table_mutex;
uint32_t slots_made = 0;
Slot* free_slots = nullptr;
// Those that have had all their handles. They start again only when no other is left, so a number
// comes back after about four billion others.
Slot* worn_slots = nullptr;

// Null if every slot is in use.
Slot* TakeSlot() {
  if (free_slots == nullptr && slots_made < kSlots) {
    auto& chunk = table::chunks[slots_made / kSlotsInChunk];
    if (chunk == nullptr) chunk = new Slot[kSlotsInChunk];
    Slot* slot = table::SlotOf(slots_made);
    slot->key = slots_made++;
    return slot;
  }
  if (free_slots == nullptr) free_slots = std::exchange(worn_slots, nullptr);
  return free_slots != nullptr ? std::exchange(free_slots, free_slots->next_free) : nullptr;
}

// Null unless `id` is live.
std::unique_ptr<Object> Release(uint32_t id) {
  const std::lock_guard lock(table_mutex);
  Slot* slot = table::SlotOf(id);
  if (slot == nullptr || slot->object == nullptr || static_cast<uint32_t>(slot->key) != id)
    return nullptr;
  const bool worn = id + kSlots < id;
  slot->key = worn ? id % kSlots : id;
  slot->next_free = std::exchange(worn ? worn_slots : free_slots, slot);
  return std::unique_ptr<Object>(std::exchange(slot->object, nullptr));
}

}  // namespace

constinit std::array<std::atomic<Slot*>, kSlots / kSlotsInChunk> table::chunks{};

Failure BadHandle(const char* argument, uint32_t id) {
  if (id == 0) return InvalidArgument("{}: the handle is 0, which stands for none", argument);
  return InvalidArgument("{}: the handle {} has been destroyed, or is of another kind", argument,
                         id);
}

Result<> Adopt(HandleKind kind, std::unique_ptr<Object> object, uint32_t& id) {
  const std::lock_guard lock(table_mutex);
  Slot* slot = TakeSlot();
  if (slot == nullptr) {
    return Fail(ErrorCode::kResourceExhausted, "{} handles are in use; destroy some", kSlots);
  }
  id = static_cast<uint32_t>(slot->key) + kSlots;
  slot->object = object.release();
  slot->key = table::KeyOf(kind, id);
  return {};
}

}  // namespace curvecast::c

curvecast_status curvecast_destroy(uint32_t id) {
  using namespace curvecast;
  return c::Guarded([&]() -> Result<> {
    if (id == 0 || c::Release(id)) return {};
    return InvalidArgument("id: the handle {} has been destroyed, or was never made", id);
  });
}
