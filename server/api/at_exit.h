#pragma once

namespace curvecast {

// Runs `action` when its scope ends, if only by an exception.
template <typename Action>
struct AtExit {
  ~AtExit() { action(); }
  Action action;
};

template <typename Action>
AtExit(Action) -> AtExit<Action>;

}  // namespace curvecast
