#pragma once

namespace curvecast {

// A box along the axes, with both corners inside it.
template <typename T>
struct Box {
  T min, max;

  friend bool operator==(const Box&, const Box&) = default;
};

}  // namespace curvecast
