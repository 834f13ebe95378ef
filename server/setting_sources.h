#pragma once

// Gives every flag a variable in the environment and a key in a file. CLI11's own `set_config`
// would let the file beat the environment, cut a value off at a "#", and print a bad line whole.

#include <CLI/CLI.hpp>
#include <algorithm>
#include <cctype>
#include <cstdlib>
#include <fstream>
#include <map>
#include <sstream>
#include <string>
#include <vector>

namespace curvecast {
namespace setting_sources {

using Values = std::vector<std::string>;

// The client's variables start with CURVECAST_ too, and one of them is CURVECAST_SERVER itself.
inline std::string VariableOf(const std::string& key) {
  std::string name = "CURVECAST_SERVER_";
  for (const unsigned char c : key) name += c == '-' ? '_' : static_cast<char>(std::toupper(c));
  return name;
}

// Empty if the variable is unset or empty.
inline std::string FromEnvironment(const std::string& key) {
  const char* value = std::getenv(VariableOf(key).c_str());
  return value != nullptr ? value : "";
}

inline bool IsSetting(const std::string& key) {
  return key != "help" && key != "version" && key != "config";
}

// A line at a time, since CLI11 would let an unclosed list swallow the lines after it.
inline std::vector<CLI::ConfigItem> ReadItems(const std::string& path) {
  std::ifstream file(path);
  if (!file) throw CLI::FileError::Missing(path);
  CLI::ConfigTOML format;
  // Only whole lines are comments.
  format.comment('\n');
  std::vector<CLI::ConfigItem> items;
  int number = 1;
  for (std::string line; std::getline(file, line); ++number) {
    CLI::detail::trim(line);
    const size_t value = line.find_first_not_of("= \t", line.find('='));
    const bool is_list = !line.starts_with('#') && value != std::string::npos && line[value] == '[';
    // An IPv6 address starts with a bracket too, and must be quoted.
    if (is_list && !line.ends_with(']')) {
      throw CLI::ValidationError(
          path, "line " + std::to_string(number) +
                    ": a list must end its line with ]; quote any other value that starts with [");
    }
    std::istringstream text(line);
    for (CLI::ConfigItem& item : format.from_config(text)) items.push_back(std::move(item));
  }
  // A folder opens, and fails only when it is read.
  if (file.bad()) throw CLI::FileError::Missing(path);
  return items;
}

inline std::map<std::string, Values> ReadFile(const CLI::App& app, const std::string& path) {
  std::map<std::string, Values> by_key;
  for (const CLI::ConfigItem& item : ReadItems(path)) {
    const std::string key = item.fullname();
    // What is no key at all may be part of a secret.
    if (key.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-_") != std::string::npos) {
      throw CLI::ValidationError(path, "each line must be KEY = VALUE, with a flag's name as KEY");
    }
    if (!IsSetting(key) || app.get_option_no_throw("--" + key) == nullptr) {
      throw CLI::ValidationError(path, "unknown key \"" + key + "\"");
    }
    const bool blank = std::ranges::all_of(item.inputs, &std::string::empty);
    if (blank && app.get_option("--" + key)->get_items_expected_max() <= 1) {
      throw CLI::ValidationError(path, "the key \"" + key + "\" needs a value");
    }
    Values& values = by_key[key];
    values.insert(values.end(), item.inputs.begin(), item.inputs.end());
  }
  return by_key;
}

inline void Set(CLI::Option& option, const Values& values, const std::string& source) {
  if (values.empty()) return;
  if (values.size() > 1 && option.get_items_expected_max() <= 1) {
    throw CLI::ValidationError(source,
                               option.get_name() + " takes one value; quote it, and give it once");
  }
  try {
    option.add_result(values);
    option.run_callback();
  } catch (const CLI::ParseError& error) {
    throw CLI::ValidationError(source, error.what());
  }
}

// Sets the options that the command line has not.
inline void Fill(CLI::App& app, std::string path) {
  if (app.get_help_ptr()->count() > 0) return;
  if (path.empty()) path = FromEnvironment("config");
  std::map<std::string, Values> file;
  if (!path.empty()) file = ReadFile(app, path);
  for (CLI::Option* option : app.get_options()) {
    if (option->count() > 0 || option->get_lnames().empty()) continue;
    const std::string& key = option->get_lnames().front();
    if (!IsSetting(key)) continue;
    const std::string text = FromEnvironment(key);
    if (text.empty()) {
      Set(*option, file[key], path);
    } else {
      const bool repeats = option->get_items_expected_max() > 1;
      Set(*option, repeats ? CLI::detail::split(text, ',') : Values{text}, VariableOf(key));
    }
  }
}

// CLI11's errors quote what they refuse, which may be a URL with a password.
inline std::string Complaint(const CLI::App* /*app*/, const CLI::Error& error) {
  std::string text = error.what();
  if (const size_t url = text.find(":/"); url != std::string::npos) {
    text.replace(url, std::string::npos, "://...");
  }
  return text + "\nRun with --help for more information.\n";
}

}  // namespace setting_sources

// Adds --config. Each other option of `app`, added before or after, then takes its value from the
// command line, or else from the environment, or else from that file.
inline void AddOtherSources(CLI::App& app) {
  app.add_option_function<std::string>(
         "--config", [&app](const std::string& path) { setting_sources::Fill(app, path); },
         "A file of lines such as lead = 100. A variable such as CURVECAST_SERVER_LEAD beats it, "
         "and a flag beats both")
      ->type_name("FILE")
      ->force_callback();
  app.failure_message(setting_sources::Complaint);
}

}  // namespace curvecast
