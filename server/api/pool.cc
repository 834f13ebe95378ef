#include "curvecast/server/api/pool.h"

namespace curvecast {

Result<> Pool::Share::Resize(size_t amount) {
  if (amount == amount_) return {};
  Pool& pool = *pool_;
  const std::lock_guard lock(pool.mutex_);
  const size_t all = pool.taken_ - amount_ + amount;
  const auto found = pool.by_owner_.find(owner_);
  const size_t others = found == pool.by_owner_.end() ? 0 : found->second - amount_;
  if (amount > amount_) {
    if (auto fits = CheckLimit(pool.limits_, pool.limit_, all); !fits) return fits;
    // A token that has nothing may take the very last place.
    const size_t free = pool.limits_.*pool.limit_ - all;
    if (!owner_.empty() && others + amount > 1 && (others + amount + 2) / 3 > free) {
      Error error{ErrorCode::kResourceExhausted,
                  "this token has had its share, and the rest is kept for others"};
      NameFlags(error, {&pool.limit_, 1});
      return Failure(std::move(error));
    }
  }
  pool.taken_ = all;
  pool.by_owner_[owner_] = others + amount;
  if (others + amount == 0) pool.by_owner_.erase(owner_);
  amount_ = amount;
  return {};
}

size_t Pool::taken() const {
  const std::lock_guard lock(mutex_);
  return taken_;
}

}  // namespace curvecast
