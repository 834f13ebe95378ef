// The only file that includes CLI11, which is slow to compile.
#include "curvecast/client/cli/parsing/command_line.h"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <algorithm>
#include <iterator>

#include "curvecast/core/world/assets/name.h"

namespace curvecast::cli {
namespace {

using Tokens = std::vector<std::string>;

bool TakesValue(std::string_view token, const std::vector<Flag>& flags) {
  return token.starts_with("--") && std::any_of(flags.begin(), flags.end(), [&](const Flag& flag) {
           return flag.type != Flag::kSwitch && flag.name == token.substr(2);
         });
}

// CLI11 takes whatever comes next as a flag's value, so both "--prefix= --closed" and
// "--prefix --closed" would publish under "--closed". The first is an empty value; the second
// fails.
Result<Tokens> SettleMissingValues(const Tokens& tokens, const std::vector<Flag>& flags) {
  Tokens settled;
  auto token = tokens.begin();
  for (; token != tokens.end() && *token != "--"; ++token) {
    if (TakesValue(*token, flags) && (token + 1 == tokens.end() || token[1].starts_with("--"))) {
      return InvalidArgument("{}: needs a value", *token);
    }
    const std::string stem = token->substr(0, token->size() - 1);
    if (token->ends_with('=') && TakesValue(stem, flags)) {
      settled.insert(settled.end(), {stem, ""});
    } else {
      settled.push_back(*token);
    }
  }
  settled.insert(settled.end(), token, tokens.end());
  return settled;
}

// Adds `flags` and the words among `tokens` to `arguments`.
Result<> Parse(const Tokens& tokens, const std::vector<Flag>& flags, Arguments& arguments) {
  CLI::App app;
  app.set_help_flag();
  // Words are taken as extras, since a positional option would split a name such as "[a,b]".
  app.allow_extras();
  std::vector<const CLI::Option*> options;
  for (const Flag& flag : flags) {
    std::string names = fmt::format("--{}", flag.name);
    if (flag.letter != 0) names += fmt::format(",-{}", flag.letter);
    options.push_back(flag.type == Flag::kSwitch ? app.add_flag(names)->disable_flag_override()
                                                 : app.add_option(names)->take_all());
  }

  auto settled = SettleMissingValues(tokens, flags);
  if (!settled) return Forward(settled);
  try {
    app.parse(Tokens(settled->rbegin(), settled->rend()));
  } catch (const CLI::ParseError& error) {
    return InvalidArgument("{}", error.what());
  }

  bool only_words = false;
  for (const std::string& word : app.remaining()) {
    if (only_words || word.size() < 2 || word[0] != '-') {
      arguments.AddWord(word);
    } else if (word == "--") {
      only_words = true;
    } else {
      return InvalidArgument("unknown flag {}", Quoted(word));
    }
  }
  for (size_t i = 0; i < flags.size(); ++i) {
    for (const std::string& text : options[i]->results()) {
      if (auto added = arguments.Add(flags[i], text); !added) return added;
    }
  }
  return {};
}

Result<> CheckWords(const Command::Words& wanted, const Tokens& words) {
  if (words.size() < wanted.least) return InvalidArgument("missing {}", wanted.usage);
  if (wanted.most == 0 && !words.empty()) {
    return InvalidArgument("takes only flags, but got {}", Quoted(words[0]));
  }
  if (words.size() > wanted.most) {
    return InvalidArgument("takes only {}, but got {} too", wanted.usage,
                           Quoted(words[wanted.most]));
  }
  return {};
}

// Removes the first word from `tokens`, and returns it. Only `flags` may come before it.
std::optional<std::string> TakeFirstWord(Tokens& tokens, const std::vector<Flag>& flags) {
  for (size_t i = 0; i < tokens.size(); i += TakesValue(tokens[i], flags) ? 2 : 1) {
    if (tokens[i].starts_with('-')) continue;
    std::string word = std::move(tokens[i]);
    tokens.erase(tokens.begin() + static_cast<ptrdiff_t>(i));
    return word;
  }
  return std::nullopt;
}

}  // namespace

Result<Invocation> ParseCommandLine(const Tokens& tokens) {
  // The usual errors would repeat the secret.
  for (auto word = tokens.begin(); word != tokens.end() && *word != "--"; ++word) {
    if (*word != "--token" && !word->starts_with("--token=")) continue;
    return InvalidArgument(
        "--token: other users can see a command line; use --token-file or $CURVECAST_TOKEN");
  }
  std::vector<Flag> flags(std::begin(kCommonFlags), std::end(kCommonFlags));
  Tokens rest = tokens;
  auto name = TakeFirstWord(rest, flags);
  if (name == "help") {
    name = TakeFirstWord(rest, flags);
    rest.insert(rest.begin(), "--help");
  }

  Invocation invocation;
  for (const Command& command : Commands()) {
    if (name != command.name) continue;
    invocation.command = &command;
    flags.insert(flags.end(), command.flags.begin(), command.flags.end());
  }
  if (name && invocation.command == nullptr) {
    return InvalidArgument("unknown command {}\nSee: curvecast --help", Quoted(*name));
  }

  Arguments& arguments = invocation.arguments;
  Result<> parsed = Parse(rest, flags, arguments);
  // An unset shell variable must not quietly mean the default server, or no certificate.
  for (const Flag& flag : kCommonFlags) {
    const bool empty =
        flag.type != Flag::kSwitch && arguments.Has(flag) && arguments.Text(flag).empty();
    if (parsed && empty) parsed = InvalidArgument("--{}: must not be empty", flag.name);
  }
  if (parsed && name && !arguments.Has(kHelp) && !arguments.Has(kVersion)) {
    parsed = CheckWords(invocation.command->words, arguments.words());
  }
  if (parsed) return invocation;
  return InvalidArgument("{}\nSee: curvecast {}--help", parsed.error().message,
                         name ? *name + " " : "");
}

}  // namespace curvecast::cli
