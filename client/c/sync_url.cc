#include "curvecast/client/c/sync_url.h"

#include <algorithm>

#include "curvecast/client/addresses.h"

namespace curvecast::c {

// No error repeats the URL, in case it holds a secret.
Result<SyncUrl> ReadSyncUrl(std::string_view text) {
  SyncUrl url;
  if (const size_t mark = text.find("://"); mark != std::string_view::npos) {
    std::string scheme(text.substr(0, mark));
    for (char& letter : scheme) letter |= 'a' ^ 'A';
    url.tls = scheme == "https" || scheme == "wss";
    if (!url.tls && scheme != "http" && scheme != "ws")
      return InvalidArgument("url: must start with http://, https://, ws:// or wss://");
    text.remove_prefix(mark + 3);
  }
  // The viewer's address may have been copied, with its place on the page.
  text = text.substr(0, text.find('#'));
  const auto is_odd = [](char byte) { return byte <= ' ' || byte > '~'; };
  if (text.find_first_of("@?\\") != std::string_view::npos || std::ranges::any_of(text, is_odd))
    return InvalidArgument(
        "url: must be ASCII, with no user and no query; a token has its own option");
  url.authority = text.substr(0, text.find('/'));
  if (url.authority.empty() || url.authority.starts_with(':'))
    return InvalidArgument("url: must have a host, as in http://127.0.0.1:7421");
  text.remove_prefix(url.authority.size());
  while (text.ends_with('/')) text.remove_suffix(1);
  constexpr std::string_view kPath = "/v1/sync";
  url.path = std::string(text).append(text.ends_with(kPath) ? "" : kPath);
  return url;
}

Result<std::vector<SyncUrl>> ReadSyncUrls(std::string_view list) {
  std::vector<SyncUrl> urls;
  for (const std::string& text : SplitAddresses(list)) {
    auto url = ReadSyncUrl(text.empty() ? "127.0.0.1:7421" : text);
    if (!url) return Forward(url);
    urls.push_back(std::move(*url));
  }
  return urls;
}

}  // namespace curvecast::c
