#include "curvecast/core/world/revisions/persistent_map.h"

#include <gmock/gmock.h>

#include <map>
#include <random>

namespace curvecast {
namespace {

TEST(PersistentMap, MatchesAnOrdinaryMapAndLeavesCopiesAlone) {
  struct Item {
    [[nodiscard]] const std::string& key() const { return name; }
    std::string name;
    int value;
  };
  using Model = std::map<std::string, int>;
  std::vector<std::pair<PersistentMap<Item>, Model>> copies;
  PersistentMap<Item> map;
  Model model;
  std::mt19937 random(3);
  for (int step = 0; step < 3000; ++step) {
    const std::string key = std::to_string(random() % 300);
    if (random() % 3 == 0) {
      map.Erase(key);
      model.erase(key);
    } else {
      map.Put(std::make_shared<Item>(Item{key, step}));
      model[key] = step;
    }
    ASSERT_EQ(map.Find(key) != nullptr, model.contains(key));
    if (step % 100 == 0) copies.emplace_back(map, model);
  }
  for (const auto& [copy, want] : copies) {
    std::vector<Model::value_type> got;
    copy.ForEachFrom("2", [&](const auto& item) {
      got.emplace_back(item->name, item->value);
      return true;
    });
    EXPECT_EQ(got, std::vector<Model::value_type>(want.lower_bound("2"), want.end()));
  }
}

}  // namespace
}  // namespace curvecast
