#pragma once

#include <functional>

#include "curvecast/server/store/shared_store.h"

namespace curvecast {

// One node's right to append to a shared store, which it gives up when destroyed.
class Turn {
 public:
  explicit Turn(SharedStore& store) : store_(store) {}
  Turn(const Turn&) = delete;
  Turn& operator=(const Turn&) = delete;
  ~Turn() { store_.EndTurn(); }

  // Waits for the turn, with time for work that takes about `work_ms`. Fails if `cancelled` says
  // so, or the store does.
  [[nodiscard]] Result<Head> Take(double work_ms, const std::function<bool()>& cancelled);

 private:
  SharedStore& store_;
};

}  // namespace curvecast
