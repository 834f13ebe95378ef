#pragma once

#include <array>
#include <string>

#include "curvecast/core/world/revisions/shared_slot.h"

namespace curvecast {

// What a game's own inline assets and instances compiled to at one revision, so that each tick need
// not compile them again. It holds a fixed number. Any number of threads may use it, and it takes
// no lock.
class Memo {
 public:
  Memo() = default;
  Memo(const Memo&) = delete;
  ~Memo() { delete slots_.load(); }

  // Whether the caller is to use a memo. A server does not, since no call's budget would cover it.
  [[nodiscard]] static bool IsInUse();

  // Null if it is not there. A key must tell the type of its value.
  [[nodiscard]] std::shared_ptr<const void> Find(const std::string& key) const;
  void Keep(std::string key, std::shared_ptr<const void> value);

 private:
  struct Kept {
    std::string key;
    std::shared_ptr<const void> value;
  };

  // A key may be in any of so many slots in a row.
  static constexpr size_t kWays = 4;
  static constexpr size_t kSlots = 2'048;
  using Slots = std::array<SharedSlot<Kept>, kSlots + kWays>;

  // Owned, and made when first needed.
  std::atomic<Slots*> slots_ = nullptr;
};

}  // namespace curvecast
