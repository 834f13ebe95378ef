#pragma once

#include <utility>

namespace curvecast::internal {

template <typename Signature>
class FunctionRef;

// Calls a lambda that outlives it. Unlike std::function it never allocates.
template <typename Return, typename... Arguments>
class FunctionRef<Return(Arguments...)> {
 public:
  template <typename Function>
  FunctionRef(const Function& function)  // NOLINT(google-explicit-constructor)
      : function_(&function), call_([](const void* erased, Arguments... arguments) -> Return {
          return (*static_cast<const Function*>(erased))(std::forward<Arguments>(arguments)...);
        }) {}

  Return operator()(Arguments... arguments) const {
    return call_(function_, std::forward<Arguments>(arguments)...);
  }

 private:
  const void* function_;
  Return (*call_)(const void*, Arguments...);
};

}  // namespace curvecast::internal
