#pragma once

// Cuts commits into the messages of a watch, and joins them again.

#include <functional>
#include <optional>

#include "curvecast/core/world/sync/scope.h"
#include "curvecast/v1/watch.pb.h"

namespace curvecast {

using WatchSink = std::function<Result<>(const v1::WatchResponse&)>;

inline constexpr size_t kPieceBytes = 1 << 20;

// About the most memory that sending `delivery` holds at once.
[[nodiscard]] size_t BytesToSend(const Delivery& delivery);

// Hands `delivery` to `sink` in pieces of at most about twice `piece_bytes`, and stops if that
// fails. The last piece carries `settled_ms` and the evaluator version.
[[nodiscard]] Result<> SendInPieces(const Delivery& delivery, std::optional<double> settled_ms,
                                    const WatchSink& sink, size_t piece_bytes = kPieceBytes);

// Joins the pieces of one stream. For one thread at a time.
class PieceJoiner {
 public:
  // Returns the whole, as one message, once its last piece has come. A bookmark is whole. A first
  // piece drops any unfinished commit, as after a reconnection; a later piece without one fails.
  [[nodiscard]] Result<std::optional<v1::WatchResponse>> Add(v1::WatchResponse piece);

  // All that has come of an unfinished commit, as a first piece.
  [[nodiscard]] const std::optional<v1::WatchResponse>& partial() const { return partial_; }

 private:
  std::optional<v1::WatchResponse> partial_;
};

// A copy of `piece`, which a thread of low priority can pause in the making of.
[[nodiscard]] v1::WatchResponse CopyInSteps(const v1::WatchResponse& piece);

}  // namespace curvecast
