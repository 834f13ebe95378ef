#include "curvecast/core/world/revisions/shared_slot.h"

#include <gtest/gtest.h>

#include <thread>
#include <vector>

namespace curvecast {
namespace {

TEST(SharedSlot, GivesWholeValuesWhileOthersReplaceThemAndFreesThemAll) {
  const auto counted = std::make_shared<int>();
  struct Value {
    std::vector<int> numbers;
    std::shared_ptr<int> count;
  };
  std::atomic<int> torn = 0;
  {
    SharedSlot<Value> slot;
    std::vector<std::jthread> threads;
    threads.reserve(4);
    for (int thread = 0; thread < 4; ++thread) {
      threads.emplace_back([&] {
        for (int i = 0; i < 20'000; ++i) {
          if (i % 3 == 0) slot.Store(std::make_shared<Value>(Value{std::vector(8, i), counted}));
          const auto value = slot.Load();
          if (value->numbers != std::vector(8, value->numbers[0])) ++torn;
        }
      });
    }
  }
  EXPECT_EQ(torn, 0);
  EXPECT_EQ(counted.use_count(), 1);
}

}  // namespace
}  // namespace curvecast
