#include "curvecast/client/c/outbox.h"

#include <utility>

#include "curvecast/v1/sync.pb.h"

namespace curvecast::c {
namespace {

constexpr size_t kMostLaterBytes = 64 << 20;

size_t MemoryOf(const Outbox::Letter& letter) { return letter->size() + 128; }

}  // namespace

Outbox::Letter Outbox::LetterOf(const v1::WatchResponse& message) {
  v1::SyncResponse response;
  *response.mutable_watch() = message;
  return std::make_shared<std::string>(response.SerializeAsString());
}

void Outbox::AddFirst(Letter letter) {
  const std::lock_guard lock(mutex_);
  letters_.push_back(std::move(letter));
  ++first_count_;
}

void Outbox::Add(Letter letter) {
  {
    const std::lock_guard lock(mutex_);
    if (!open_) return;
    later_bytes_ += MemoryOf(letters_.emplace_back(std::move(letter)));
    if (later_bytes_ <= kMostLaterBytes) return;
  }
  End({ErrorCode::kResourceExhausted, "the player has fallen more than 64 MiB behind"});
}

void Outbox::End(const Error& reason) {
  const std::lock_guard lock(mutex_);
  open_ = Failure(reason);
  letters_.clear();
}

Result<Outbox::Letter> Outbox::Take() {
  const std::lock_guard lock(mutex_);
  if (!open_) return Forward(open_);
  if (letters_.empty()) return nullptr;
  Letter letter = std::move(letters_.front());
  letters_.pop_front();
  first_count_ > 0 ? --first_count_ : later_bytes_ -= MemoryOf(letter);
  return letter;
}

}  // namespace curvecast::c
