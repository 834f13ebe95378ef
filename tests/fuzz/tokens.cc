// The target for the server's file of tokens.

#include "curvecast/server/api/access/tokens.h"

#include <algorithm>
#include <map>
#include <sstream>

#include "curvecast/client/formats/text/text.h"
#include "curvecast/core/world/sync/token.h"
#include "curvecast/tests/fuzz/readers.h"
#include "curvecast/tests/fuzz/require.h"

namespace curvecast {
namespace {

// Moves each letter and digit half way round its alphabet.
std::string HalfTurned(std::string_view text) {
  std::string turned(text);
  for (char& c : turned) {
    for (const auto& [first, count] : {std::pair{'a', 26}, {'A', 26}, {'0', 10}}) {
      if (c >= first && c < first + count)
        c = static_cast<char>(first + (c - first + count / 2) % count);
    }
  }
  return turned;
}

// A file that breaks the same rules, in which all but the words for access are others.
std::string WithOtherSecrets(std::string_view file) {
  const std::string turned = HalfTurned(file);
  std::string other;
  for (size_t start = 0, end = 0; start < file.size(); start = end) {
    while (end < file.size() && file[end] != turned[end]) ++end;
    end = std::max(end, start + 1);
    const std::string_view word = file.substr(start, end - start);
    const std::string_view other_word = std::string_view(turned).substr(start, end - start);
    const auto is_either = [&](const char* kept) { return word == kept || other_word == kept; };
    other += is_either("read") || is_either("only") || is_either("write") ? word : other_word;
  }
  return other;
}

std::string WithoutLineNumbers(std::string message) {
  for (size_t at = 0; (at = message.find("line ", at)) != std::string::npos;) {
    at += std::string_view("line ").size();
    message.erase(at, message.find_first_not_of("0123456789", at) - at);
  }
  return message;
}

void CheckTellsNoSecret(std::string_view file, const Error& error) {
  // Of several tokens whose lines are at fault, the one that is reported depends on their digests.
  // In a short file they can differ only in their line numbers.
  if (std::ranges::count(file, '\n') >= 100) return;
  const auto other = Tokens::Parse(WithOtherSecrets(file), 0);
  Require(!other && WithoutLineNumbers(other.error().message) == WithoutLineNumbers(error.message),
          "an error is the same whatever the tokens and prefixes are");
}

void CheckGrants(std::string_view file, const Tokens& tokens) {
  struct Listed {
    Folders reads;
    Folders writes;
  };
  std::map<std::string, Listed> by_token;
  if (file.starts_with("\xEF\xBB\xBF")) file.remove_prefix(3);
  while (!file.empty()) {
    std::istringstream line{std::string(TakeLine(file))};
    std::string access;
    std::string token;
    std::string rest;
    std::getline(line >> access >> token, rest);
    if (access.empty() || access.starts_with('#')) continue;
    std::string_view prefix = Trimmed(rest);
    if (prefix.ends_with('/')) prefix.remove_suffix(1);
    by_token[token].reads.Add(prefix);
    if (access == "read-write") by_token[token].writes.Add(prefix);
  }
  Require(tokens.size() == by_token.size(), "there are no tokens but the file's");
  for (const auto& [token, listed] : by_token) {
    const auto grant = tokens.Find("Bearer " + token);
    Require(grant && (*grant)->reads == listed.reads && (*grant)->writes == listed.writes,
            "a token allows what its lines say, and no more");
    Require(tokens.WithDigest((*grant)->digest) == grant->get(), "its digest finds it again");
    const std::string shorter = token.substr(0, token.size() - 1);
    Require(by_token.contains(shorter) || !tokens.Find("Bearer " + shorter),
            "a part of a token is none");
  }
}

}  // namespace

bool FuzzTokens(std::string_view input) {
  const auto tokens = Tokens::Parse(input, /*max_lead_ms=*/250);
  tokens ? CheckGrants(input, *tokens) : CheckTellsNoSecret(input, tokens.error());
  return tokens.has_value();
}

}  // namespace curvecast
