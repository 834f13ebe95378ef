#pragma once

#include <cstddef>
#include <span>
#include <string_view>

#include "curvecast/core/world/publish/publish_limits.h"
#include "curvecast/core/world/queries/limits.h"

namespace curvecast {

// The most that clients may ask of a server. They apply to requests alone, never to what is already
// stored.
struct ServerLimits : Limits {
  ServerLimits();

  size_t points_per_asset = kDefaultPointsPerAsset;
  size_t keys_per_asset = kDefaultKeysPerAsset;
  size_t assets_per_call = kDefaultAssetsPerCall;
  size_t inline_assets = 100'000;
  size_t publish_bytes = kDefaultPublishBytes;
  size_t watchers = 10'000;
  size_t bulk_calls = 64;
  // The steps of a Meter in one call, and in a publish or a bulk call.
  size_t work = 200'000'000;
  size_t bulk_work = 6'000'000'000;
  // What all calls may hold between them. By default that is two fifths of the memory that the
  // process may use, and at most 8 GiB.
  size_t memory;
  // The part of that which queries may hold beyond what the size of their requests accounts for.
  size_t query_memory = size_t{256} << 20;
  // The ports apply these two, since they come before there is a message.
  size_t request_bytes = size_t{80} << 20;
  size_t json_depth = 32;
};

// Names one of the limits.
using Limit = size_t ServerLimits::*;

struct LimitFlag {
  Limit limit;
  std::string_view flag;
  std::string_view what;
  // The highest value that the flag takes.
  size_t ceiling = SIZE_MAX / 2;
};

// One for each limit.
[[nodiscard]] std::span<const LimitFlag> LimitFlags();

// Fails with kResourceExhausted, naming the limit and its flag, if `count` is past it.
[[nodiscard]] Result<> CheckLimit(const ServerLimits& limits, Limit limit, size_t count);

// Queries refuse in their own words. If `error` is such a refusal, this adds the flags of the
// limits that the query has.
void NameFlags(Error& error, std::span<const Limit> limits);

}  // namespace curvecast
