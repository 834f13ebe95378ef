#pragma once

#include "curvecast/core/internal/function_ref.h"
#include "curvecast/core/result.h"
#include "curvecast/core/world/assets/references.h"

namespace curvecast {

// Goes through some assets so that each comes after those among them that it refers to. It needs no
// recursion, however long a line of references is. For one thread at a time.
class DependencyOrder {
 public:
  struct Item {
    size_t index;
    std::vector<Reference> references;
  };

  // The assets by their index, which must be in order of name. The references of one that Next has
  // given are not asked for again, but its name may be.
  struct Assets {
    internal::FunctionRef<const std::string&(size_t)> name;
    internal::FunctionRef<std::vector<Reference>(size_t)> references;
  };

  explicit DependencyOrder(size_t count) : states_(count, State::kWaiting) {}

  [[nodiscard]] bool done() const { return given_ == states_.size(); }

  // It must not be done. A reference that closes a cycle is passed over.
  [[nodiscard]] Item Next(const Assets& assets);

  // Fails with kFailedPrecondition, naming its assets, once Next has met a cycle.
  [[nodiscard]] const Result<>& acyclic() const { return acyclic_; }

 private:
  enum class State : uint8_t { kWaiting, kOpen, kGiven };

  struct Open {
    Item item;
    size_t next_reference = 0;
  };

  void NoteCycle(size_t first, const Assets& assets);

  std::vector<State> states_;
  // Each waits for the next.
  std::vector<Open> open_;
  size_t first_waiting_ = 0;
  size_t given_ = 0;
  Result<> acyclic_;
};

}  // namespace curvecast
