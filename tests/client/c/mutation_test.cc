// The fuzzer's targets, on its seeds and on seeded changes to their fields.

#include <gtest/gtest.h>

#include "curvecast/tests/fuzz/runtime/targets.h"
#include "curvecast/tests/support/mutator.h"
#include "curvecast/tests/support/scratch_folder.h"
#include "curvecast/v1/pack.pb.h"
#include "curvecast/v1/sync.pb.h"

namespace curvecast {
namespace {

// The seeds have so many assets, clocks included.
constexpr int kSeedAssets = 11;

Mutator MutatorOfNames(uint64_t seed) {
  return {seed, {"", "main", "match", "hill", "car", "a//b"}};
}

TEST(CMutation, PacksWithOddFieldsBreakNoPromise) {
  const std::string seed = ReadWholeFile(CURVECAST_SEEDS "/c-pack/replay.bin");
  ASSERT_EQ(FuzzPack(seed), kSeedAssets);
  Mutator mutator = MutatorOfNames(1);
  int harmed = 0;
  for (int i = 0; i < 3000; ++i) {
    v1::Pack pack;
    pack.ParseFromString(seed);
    for (int changes = 1 + mutator.Below(4); changes > 0; --changes) mutator.Mutate(pack);
    harmed += FuzzPack(pack.SerializeAsString()) < kSeedAssets ? 1 : 0;
  }
  EXPECT_GT(harmed, 100);
}

// A seed that is refused would start the fuzzer outside what it is for.
TEST(CMutation, EverySeedIsAccepted) {
  const std::pair<const char*, int (*)(std::string_view)> targets[] = {{"c-instance", FuzzInstance},
                                                                       {"c-pack", FuzzPack},
                                                                       {"c-relay", FuzzRelay},
                                                                       {"c-url", FuzzUrl}};
  for (const auto& [name, run] : targets) {
    const std::filesystem::path folder = std::filesystem::path(CURVECAST_SEEDS) / name;
    for (const auto& seed : std::filesystem::directory_iterator(folder)) {
      EXPECT_GT(run(ReadWholeFile(seed)), 0) << seed;
    }
  }
}

TEST(CMutation, WatchesWithOddFieldsBreakNoPromise) {
  const std::string seed = ReadWholeFile(CURVECAST_SEEDS "/c-feed/watch.bin");
  ASSERT_EQ(FuzzFeed(seed), kSeedAssets);
  Mutator mutator = MutatorOfNames(2);
  int harmed = 0;
  for (int i = 0; i < 1500; ++i) {
    std::string input;
    for (std::string_view rest = seed; !rest.empty();) {
      const int size = static_cast<uint8_t>(rest[0]) | static_cast<uint8_t>(rest[1]) << 8;
      v1::SyncResponse message;
      message.ParseFromArray(&rest[2], size);
      rest.remove_prefix(2 + size);
      while (mutator.Below(4) == 0) mutator.Mutate(*message.mutable_watch());
      const std::string bytes = message.SerializeAsString();
      input += {static_cast<char>(bytes.size()), static_cast<char>(bytes.size() >> 8)};
      input += bytes;
    }
    harmed += FuzzFeed(input) < kSeedAssets ? 1 : 0;
  }
  EXPECT_GT(harmed, 30) << "the changes reach the assets";
}

}  // namespace
}  // namespace curvecast
