#pragma once

#include <cstddef>
#include <memory_resource>
#include <vector>

namespace curvecast::internal {

// A vector that needs the heap only for more than `kRoom` items.
template <typename T, size_t kRoom>
class StackVector {
 public:
  StackVector() { items_.reserve(kRoom); }

  std::pmr::vector<T>& operator*() { return items_; }
  std::pmr::vector<T>* operator->() { return &items_; }

 private:
  alignas(T) std::byte room_[kRoom * sizeof(T)];
  std::pmr::monotonic_buffer_resource memory_{room_, sizeof(room_),
                                              std::pmr::new_delete_resource()};
  std::pmr::vector<T> items_{&memory_};
};

}  // namespace curvecast::internal
