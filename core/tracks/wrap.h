#pragma once

namespace curvecast {

// What a time outside an animation's range shows. Each works backwards in time as well.
enum class Wrap {
  kClamp,     // The nearer end.
  kLoop,      // Start again. The very end shows the start.
  kPingPong,  // Run back to the start, then forward again.
};

// Folds `time`, counted from the start, into [0, span], or [0, span) for a loop:
// Fold(Wrap::kPingPong, 130, 100) is 70. The remainder is exact, however many laps have passed.
// Gives 0 unless `span` is positive, for a NaN time, and for an infinite time that is not clamped.
[[nodiscard]] double Fold(Wrap wrap, double time, double span);

// The same on an axis that runs from `start` to `end`, which are finite and in order. A time inside
// comes back bit for bit, which start + Fold(wrap, time - start, end - start) does not promise.
[[nodiscard]] double FoldBetween(Wrap wrap, double time, double start, double end);

// Which way FoldBetween moves just after `time`: 1 forward, -1 on the way back, and 0 if it stands
// still, as it does outside a clamped range, from its end on, and for a time that is not finite.
[[nodiscard]] int FoldDirection(Wrap wrap, double time, double start, double end);

}  // namespace curvecast
