#pragma once

#include <string>
#include <thread>

namespace curvecast {

// A TCP relay on a free loopback port that holds every byte back, in both directions, as a slow
// network would.
class DelayingProxy {
 public:
  // `target` is 127.0.0.1:PORT.
  DelayingProxy(const std::string& target, int delay_ms);

  [[nodiscard]] const std::string& address() const { return address_; }

 private:
  std::string address_;
  std::jthread relay_;
};

}  // namespace curvecast
