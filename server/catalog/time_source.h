#pragma once

namespace curvecast {

// A node's server time, which never goes back. Any thread may read it, and never waits for long.
class TimeSource {
 public:
  virtual ~TimeSource() = default;

  [[nodiscard]] virtual double NowMs() const = 0;

  // How far NowMs can be from the time that all nodes follow.
  [[nodiscard]] virtual double ErrorMs() const = 0;
};

}  // namespace curvecast
