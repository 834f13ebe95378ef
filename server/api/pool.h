#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <string>

#include "curvecast/server/api/server_limits.h"

namespace curvecast {

// Something of which calls may have only so much at once: places, or bytes. Any thread may use it.
//
// A token may have three times what it leaves free, so that none can keep the others out.
class Pool {
 public:
  // What one call has of it, until this is destroyed.
  class Share {
   public:
    // `owner` stands for a token. It is empty on a server with fewer than two.
    Share(std::shared_ptr<Pool> pool, std::string owner)
        : pool_(std::move(pool)), owner_(std::move(owner)) {}
    Share(const Share&) = delete;
    ~Share() { std::ignore = Resize(0); }

    // Fails at once with kResourceExhausted, and stays as it is, if there is not that much more.
    [[nodiscard]] Result<> Resize(size_t amount);
    [[nodiscard]] size_t amount() const { return amount_; }

   private:
    std::shared_ptr<Pool> pool_;
    std::string owner_;
    size_t amount_ = 0;
  };

  Pool(const ServerLimits& limits, Limit limit) : limits_(limits), limit_(limit) {}

  [[nodiscard]] size_t taken() const;

 private:
  const ServerLimits limits_;
  const Limit limit_;
  mutable std::mutex mutex_;
  size_t taken_ = 0;
  std::map<std::string, size_t> by_owner_;
};

}  // namespace curvecast
