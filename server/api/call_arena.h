#pragma once

#include <google/protobuf/arena.h>

#include <cstddef>

#include "curvecast/core/world/message.h"

namespace curvecast {

// Holds the messages of one call. Each point or name in one is an object or several, which this
// makes and frees far sooner than the heap does. A small message fits on the stack.
class CallArena {
 public:
  CallArena() : arena_(Options(first_block_)) {}

  // An empty message of the same type, which lives as long as this does.
  [[nodiscard]] Message* New(const Message& like) { return like.New(&arena_); }

 private:
  static constexpr size_t kFirstBlockBytes = 2 << 10;

  static google::protobuf::ArenaOptions Options(char* first_block) {
    google::protobuf::ArenaOptions options;
    options.initial_block = first_block;
    options.initial_block_size = kFirstBlockBytes;
    options.start_block_size = 8 << 10;
    options.max_block_size = 64 << 10;
    return options;
  }

  alignas(std::max_align_t) char first_block_[kFirstBlockBytes];
  google::protobuf::Arena arena_;
};

}  // namespace curvecast
