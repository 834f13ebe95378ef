#pragma once

#include <google/protobuf/message.h>

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "curvecast/client/formats/json/json_tokens.h"
#include "curvecast/core/result.h"

namespace curvecast {

// Fills a message from JSON by reflection, for ReadMessageJson and ReadAssetJson. Good for one
// call, and `text` must outlive it.
class MessageReader {
 public:
  using Message = google::protobuf::Message;
  using Field = google::protobuf::FieldDescriptor;

  explicit MessageReader(const JsonTokens& text) : token_(text.first()) {}

  // Reads the whole text as `message`, or as the value of its `field` if one is given.
  [[nodiscard]] Result<> Read(Message& message, const Field* field = nullptr);

  // The line on which each v1::Asset that was read starts.
  [[nodiscard]] const std::vector<int>& asset_lines() const { return asset_lines_; }

 private:
  // A part of the path to the value being read.
  struct Step {
    const Field* field = nullptr;
    int index = -1;
    std::optional<std::string> key;
  };
  // The asset being read, and how much of the path leads up to it.
  struct OpenAsset {
    const JsonToken* start = nullptr;
    size_t depth = 0;
  };

  Result<> ReadObject(Message& message);
  Result<> ReadMember(Message& message, std::vector<const Field*>& seen);
  Result<> ReadField(Message& message, const Field& field);
  Result<> ReadMap(Message& message, const Field& field);
  Result<> ReadValue(Message& message, const Field& field);
  Result<> ReadScalar(Message& message, const Field& field);
  template <typename ReadItem>
  Result<> ReadItems(char open, char close, const ReadItem& read_item);

  [[nodiscard]] const JsonToken& token() const { return *token_; }
  [[nodiscard]] Failure Refuse(std::string_view problem) const;
  [[nodiscard]] Failure Expected(std::string_view what) const;

  const JsonToken* token_;
  std::vector<Step> path_;
  std::optional<OpenAsset> asset_;
  std::vector<int> asset_lines_;
};

}  // namespace curvecast
