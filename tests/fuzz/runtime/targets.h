#pragma once

// What the fuzzer does to the C interface. Checksums are put right, since it would never get past
// them. Each returns how many assets could then be described, and aborts on a broken promise.

#include <string_view>

namespace curvecast {

// `input` is the bytes of a v1::Pack.
int FuzzPack(std::string_view input);

// `input` is the messages of a watch, each after two bytes with its size, the low one first.
int FuzzFeed(std::string_view input);

}  // namespace curvecast
