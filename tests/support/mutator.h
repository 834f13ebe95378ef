#pragma once

#include <google/protobuf/message.h>

#include <random>
#include <string>
#include <vector>

namespace curvecast {

// Makes seeded changes to any message, with the values that tend to break things.
class Mutator {
 public:
  // `words` are the texts that it puts into string fields.
  Mutator(uint64_t seed, std::vector<std::string> words)
      : random_(seed), words_(std::move(words)) {}

  // Sets, adds to or clears one field, at any depth.
  void Mutate(google::protobuf::Message& message, int depth = 0);

  // Overwrites one byte, or cuts off the end.
  void Damage(std::string& bytes);

  // From 0 to `count` - 1.
  int Below(size_t count) { return static_cast<int>(random_() % count); }

 private:
  void SetScalar(google::protobuf::Message& message,
                 const google::protobuf::FieldDescriptor* field);

  std::mt19937_64 random_;
  std::vector<std::string> words_;
};

}  // namespace curvecast
