#include "curvecast/client/formats/import/documents/yaml_document.h"

#include <yaml.h>

#include <algorithm>
#include <nlohmann/json.hpp>

namespace curvecast {
namespace {

class YamlEvents {
 public:
  YamlEvents(std::string_view text, int first_line) : text_(text), first_line_(first_line) {
    yaml_parser_initialize(&parser_);
    yaml_parser_set_input_string(&parser_, reinterpret_cast<const unsigned char*>(text.data()),
                                 text.size());
  }
  YamlEvents(const YamlEvents&) = delete;
  YamlEvents& operator=(const YamlEvents&) = delete;
  ~YamlEvents() {
    yaml_event_delete(&event_);
    yaml_parser_delete(&parser_);
  }

  Result<JsonDocument> Document() {
    do {
      if (const Result<> next = Next(); !next) return Forward(next);
    } while (event_.type == YAML_STREAM_START_EVENT || event_.type == YAML_DOCUMENT_START_EVENT);
    return Value(0);
  }

 private:
  static constexpr int kMostYamlDepth = 64;

  Result<> Next() {
    yaml_event_delete(&event_);
    if (yaml_parser_parse(&parser_, &event_) != 0) return {};
    // An error about a character has only an offset.
    const std::string_view before = text_.substr(0, parser_.problem_offset);
    const size_t line = parser_.error == YAML_READER_ERROR
                            ? std::count(before.begin(), before.end(), '\n')
                            : parser_.problem_mark.line;
    return InvalidArgument("line {}: the YAML is damaged or cut short: {}", first_line_ + line,
                           parser_.problem != nullptr ? parser_.problem : "out of memory");
  }

  // The value that starts with the current event.
  Result<JsonDocument> Value(int depth) {
    if (event_.type == YAML_SCALAR_EVENT) {
      return JsonDocument(std::string(reinterpret_cast<const char*>(event_.data.scalar.value),
                                      event_.data.scalar.length));
    }
    const bool is_map = event_.type == YAML_MAPPING_START_EVENT;
    if (!is_map && event_.type != YAML_SEQUENCE_START_EVENT) return JsonDocument();
    if (depth == kMostYamlDepth) {
      return InvalidArgument("line {}: nested more than {} levels deep",
                             first_line_ + event_.start_mark.line, kMostYamlDepth);
    }
    JsonDocument::array_t items;
    while (true) {
      if (const Result<> next = Next(); !next) return Forward(next);
      if (event_.type == YAML_MAPPING_END_EVENT || event_.type == YAML_SEQUENCE_END_EVENT) break;
      Result<JsonDocument> item = Value(depth + 1);
      if (!item) return item;
      items.push_back(std::move(*item));
    }
    return is_map ? ObjectOfPairs(std::move(items)) : JsonDocument(std::move(items));
  }

  std::string_view text_;
  int first_line_;
  yaml_parser_t parser_{};
  yaml_event_t event_{};
};

}  // namespace

Result<JsonDocument> ParseYaml(std::string_view text, int first_line) {
  return YamlEvents(text, first_line).Document();
}

}  // namespace curvecast
