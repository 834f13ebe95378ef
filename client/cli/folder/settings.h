#pragma once

#include <optional>
#include <string>
#include <vector>

#include "curvecast/client/cli/folder/disk.h"
#include "curvecast/client/cli/parsing/arguments.h"
#include "curvecast/client/formats/import.h"

namespace curvecast {
struct JsonToken;
}

namespace curvecast::cli {

// Pull turns the dots of a name into underscores, so it never writes a file of this name.
inline constexpr const char* kSettingsFile = "curvecast.settings.json";

// How a folder's files are read, as its settings file says.
class FolderSettings {
 public:
  // A folder without the file has no settings. An error names the file and the line.
  [[nodiscard]] static Result<FolderSettings> Read(const Path& root);

  // Without a slash at its end. Empty for none.
  [[nodiscard]] const std::string& prefix() const { return prefix_; }

  // For `file`, with no prefix. The import flags among `flags` outrank the settings.
  [[nodiscard]] Result<ImportOptions> OptionsFor(const Path& file, Arguments flags) const;

  // Tells of the flags that outrank a setting, and of the patterns that match none of `files`.
  [[nodiscard]] std::vector<std::string> Notes(const Arguments& flags, const Listing& files) const;

  bool operator==(const FolderSettings& other) const { return text_ == other.text_; }

 private:
  struct Setting {
    Flag flag;
    // As on the command line. Nothing turns it off.
    std::optional<std::string> value;
  };
  struct Rule {
    // Empty for every file.
    std::string pattern;
    std::vector<Setting> settings;
  };

  [[nodiscard]] Result<> ReadRule(const JsonToken* object, bool is_top);
  [[nodiscard]] Result<> ReadMember(std::string_view key, const JsonToken* value, bool is_top);

  std::string text_;
  std::string prefix_;
  // A later one outranks an earlier.
  std::vector<Rule> rules_;
};

}  // namespace curvecast::cli
