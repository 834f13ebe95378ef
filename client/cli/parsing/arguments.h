#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "curvecast/core/result.h"

namespace curvecast::cli {

// Declares one flag. A command lists the flags that it takes, and reads them by the same constants.
struct Flag {
  enum Type {
    kSwitch,   // Takes no value.
    kText,     // UTF-8.
    kPath,     // Any bytes.
    kNumber,   // Finite.
    kCount,    // A whole number, 0 or more.
    kTexts,    // Texts between commas.
    kNumbers,  // Numbers between commas.
  };

  // Without its dashes.
  std::string_view name;
  Type type = kSwitch;
  // What stands for the value in the help.
  std::string_view placeholder;
  std::string_view help;
  // The one-letter form, if it has one.
  char letter = 0;
};

// What the user gave a command. Values are checked as they are added, so reading cannot fail.
class Arguments {
 public:
  // Fails, naming the flag, unless `text` is of its type. A list grows with each value added; for
  // the other types the last one counts.
  [[nodiscard]] Result<> Add(const Flag& flag, std::string_view text);
  void AddWord(std::string word) { words_.push_back(std::move(word)); }

  // What came after the command and is no flag: files or names.
  [[nodiscard]] const std::vector<std::string>& words() const { return words_; }

  [[nodiscard]] bool Has(const Flag& flag) const { return values_.contains(flag.name); }

  // Each of these is empty if the flag was not given.
  [[nodiscard]] std::string Text(const Flag& flag) const;
  [[nodiscard]] std::optional<double> Number(const Flag& flag) const;
  [[nodiscard]] std::optional<uint64_t> Count(const Flag& flag) const;
  [[nodiscard]] std::vector<std::string> Texts(const Flag& flag) const;
  [[nodiscard]] std::vector<double> Numbers(const Flag& flag) const;
  // How many numbers came with each use of the flag.
  [[nodiscard]] std::vector<size_t> ListSizes(const Flag& flag) const;

 private:
  struct Values {
    std::vector<std::string> texts;
    std::vector<double> numbers;
    std::vector<size_t> list_sizes;
  };

  std::vector<std::string> words_;
  std::map<std::string_view, Values> values_;
};

// The index of `text` among `choices`, whatever its case, and taking '-' and '_' as one. The error
// names the flag and lists the choices.
[[nodiscard]] Result<size_t> Choose(const Flag& flag, std::string_view text,
                                    const std::vector<std::string>& choices);

}  // namespace curvecast::cli
