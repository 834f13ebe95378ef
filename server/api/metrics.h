#pragma once

#include <chrono>
#include <cstddef>
#include <memory>
#include <string>

#include "curvecast/core/result.h"

namespace google::protobuf {
class Message;
}

namespace curvecast {

class Catalog;
class Watchers;

// What the server tells Prometheus. Any thread may call it.
class Metrics {
 public:
  Metrics();
  ~Metrics();

  // Returns `call()`, which it counts and times under the method that takes `request`.
  template <typename Work>
  [[nodiscard]] Result<> Count(const google::protobuf::Message& request, const Work& call) {
    const auto start = std::chrono::steady_clock::now();
    Result<> outcome = call();
    Record(request, outcome, std::chrono::steady_clock::now() - start);
    return outcome;
  }

  // The calls so far and the state at this instant, in Prometheus's text format.
  [[nodiscard]] std::string Text(const Catalog& catalog, const Watchers& watchers, size_t bakes,
                                 size_t held_bytes) const;

 private:
  struct Calls;

  void Record(const google::protobuf::Message& request, const Result<>& outcome,
              std::chrono::duration<double> took);

  std::unique_ptr<Calls> calls_;
};

}  // namespace curvecast
