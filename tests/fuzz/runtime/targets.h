#pragma once

// What the fuzzer does to the C interface. Checksums are put right, since it would never get past
// them. Each aborts on a broken promise.

#include <string_view>

namespace curvecast {

// `input` is the bytes of a v1::Pack. Returns how many assets could then be described.
int FuzzPack(std::string_view input);

// `input` is the messages of a watch, each after two bytes with its size, the low one first.
// Returns the same.
int FuzzFeed(std::string_view input);

// `input` is the bytes of a v1::Instance, which plays in seeds/c-pack/yard.bin. Returns 1 if it
// could be played, and otherwise 0.
int FuzzInstance(std::string_view input);

// `input` is a player's messages to a relay, framed as for FuzzFeed. Returns how many were taken.
int FuzzRelay(std::string_view input);

// `input` is the `url` of a link, which opens no socket itself. Returns 1 if it was taken.
int FuzzUrl(std::string_view input);

}  // namespace curvecast
