#include "curvecast/client/cli/parsing/help.h"

#include <span>

#include "curvecast/client/cli/output/text.h"

namespace curvecast::cli {
namespace {

constexpr size_t kLineWidth = 80;
constexpr size_t kTermWidth = 26;

// `start`, then `prose` in lines that are indented as far as `start` reaches.
std::string Wrapped(const std::string& start, std::string_view prose) {
  std::string text = start;
  size_t column = start.size();
  for (const std::string_view word : Split(prose, ' ')) {
    if (column > start.size()) {
      const bool fits = column + 1 + word.size() <= kLineWidth;
      text += fits ? " " : "\n" + std::string(start.size(), ' ');
      column = fits ? column + 1 : start.size();
    }
    text += word;
    column += word.size();
  }
  return text + '\n';
}

std::string FlagLines(std::span<const Flag> flags) {
  std::string text;
  for (const Flag& flag : flags) {
    const std::string letter = flag.letter != 0 ? fmt::format("-{}, ", flag.letter) : "";
    const std::string term = fmt::format("  {}--{} {}", letter, flag.name, flag.placeholder);
    text += Wrapped(fmt::format("{:{}} ", term, kTermWidth), flag.help);
  }
  return text;
}

}  // namespace

std::string ProgramHelp() {
  std::string text =
      "Publishes, queries and exports the animation assets of a Curvecast server.\n\n"
      "Usage: curvecast COMMAND [FLAG...]\n\nCommands:\n";
  for (const Command& command : Commands()) {
    text += Wrapped(fmt::format("  {:10}", command.name), command.summary);
  }
  return text + "\nFlags:\n" + FlagLines(kCommonFlags) +
         "\nExamples:\n"
         "  curvecast put circuit.csv --closed\n"
         "  curvecast measure circuit\n"
         "  curvecast bake --help\n";
}

std::string CommandHelp(const Command& command) {
  std::string text =
      fmt::format("{}\n\nUsage: curvecast {} {}{}[FLAG...]\n\n{}\nFlags:\n{}{}", command.summary,
                  command.name, command.words.usage, command.words.usage.empty() ? "" : " ",
                  Wrapped("", command.details), FlagLines(command.flags), FlagLines(kCommonFlags));
  text += "\nExamples:\n";
  for (const std::string_view example : command.examples) {
    text += fmt::format("  curvecast {}\n", example);
  }
  return text;
}

}  // namespace curvecast::cli
