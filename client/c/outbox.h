#pragma once

#include <deque>
#include <memory>
#include <mutex>
#include <string>

#include "curvecast/core/result.h"
#include "curvecast/v1/watch.pb.h"

namespace curvecast::c {

// The messages of a watch that one player has still to be sent. Any thread may call it.
class Outbox {
 public:
  // The bytes of a SyncResponse that is not sealed. Players share them.
  using Letter = std::shared_ptr<const std::string>;
  [[nodiscard]] static Letter LetterOf(const v1::WatchResponse& message);

  // What a player gets on joining, which may be of any size.
  void AddFirst(Letter letter);
  // What comes later. A player who falls too far behind is ended.
  void Add(Letter letter);
  void End(const Error& reason);

  // Null if there is none.
  [[nodiscard]] Result<Letter> Take();

 private:
  std::mutex mutex_;
  std::deque<Letter> letters_;
  // How many of them came by AddFirst, and what the others take.
  size_t first_count_ = 0;
  size_t later_bytes_ = 0;
  Result<> open_;
};

}  // namespace curvecast::c
