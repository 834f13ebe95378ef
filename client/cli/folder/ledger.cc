#include "curvecast/client/cli/folder/ledger.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <charconv>
#include <sstream>

#include "curvecast/client/cli/folder/source_files.h"
#include "curvecast/client/formats/text/text.h"
#include "curvecast/core/world/assets/name.h"

namespace curvecast::cli {
namespace {

constexpr std::string_view kHeading = "# curvecast ledger ";
constexpr int kFormat = 2;

// 0 if the first line is damaged.
int StatedFormat(std::string_view text) {
  if (!text.starts_with(kHeading)) return 0;
  text.remove_prefix(kHeading.size());
  int format = 0;
  std::from_chars(text.data(), text.data() + text.size(), format);
  return format;
}

Path PrefixPath(const Path& root, const std::string& server) {
  return root / kHiddenFolder / fmt::format("prefix-{:016x}", HashOf(PlainAddress(server)));
}

}  // namespace

std::string PlainAddress(std::string_view address) {
  if (address.starts_with("unix:") || address.starts_with("unix-abstract:"))
    return std::string(address);
  for (const std::string_view scheme : {"dns:///", "dns:", "ipv4:", "ipv6:"}) {
    if (address.starts_with(scheme)) address.remove_prefix(scheme.size());
  }
  const size_t colon = address.ends_with(']') ? std::string_view::npos : address.rfind(':');
  std::string host = Lower(address.substr(0, colon));
  if (host.ends_with('.')) host.pop_back();
  for (const char* this_machine : {"localhost", "[::1]", "0.0.0.0", "[::]"}) {
    if (host == this_machine) host = "127.0.0.1";
  }
  return colon == std::string_view::npos ? host : host.append(address.substr(colon));
}

// Locking the folder itself needs no right to write in it.
Ledger::Lock::Lock(const Path& root)
    : descriptor_(open(root.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC)) {
  if (descriptor_ >= 0) flock(descriptor_, LOCK_EX);
}

Ledger::Lock::~Lock() {
  if (descriptor_ >= 0) close(descriptor_);
}

Ledger::Ledger(const Path& root, const std::string& server, const std::string& prefix)
    : root_(root),
      prefix_(prefix),
      path_(root / kHiddenFolder /
            fmt::format("agreed-{:016x}", HashOf(PlainAddress(server) + '\n' + prefix))),
      prefix_path_(PrefixPath(root, server)) {}

std::string Ledger::LastPrefix(const Path& root, const std::string& server) {
  return ReadFile(PrefixPath(root, server)).value_or("");
}

Result<> Ledger::Load() {
  // With the file gone, as after `git clean`, a run that is under way still has its own memory.
  const std::string text = ReadFile(path_).value_or("");
  if (const int format = StatedFormat(text); format > kFormat) {
    return Fail(ErrorCode::kFailedPrecondition,
                "{}: a newer curvecast wrote this ledger, in format {}; this one reads format {}",
                path_.string(), format, kFormat);
  }
  const bool is_news = !text.empty() && text != saved_;
  saved_ = text;
  if (!is_news) return {};
  assets.clear();
  for (std::string_view rest = text; !rest.empty();) {
    std::istringstream line{std::string(TakeLine(rest))};
    Agreed agreed;
    std::string name;
    line >> std::hex >> agreed.fingerprint >> agreed.sent_fingerprint >> agreed.source_hash >>
        std::dec >> agreed.revision;
    // Format 1 has no more numbers. What its one revision says is checked like the rest.
    agreed.last_revision = agreed.revision;
    if (line.peek() == ' ') line >> agreed.last_revision >> agreed.in_other_history;
    if (line.get() != '\t') continue;
    std::getline(line, name, '\t');
    if (std::getline(line, agreed.file) && CheckName(name)) assets[name] = std::move(agreed);
  }
  return {};
}

Result<> Ledger::Save() {
  std::string text =
      fmt::format("{}{}: what was in step at the last push or pull.\n", kHeading, kFormat);
  for (const auto& [name, agreed] : assets) {
    text += fmt::format("{:x} {:x} {:x} {} {} {:d}\t{}\t{}\n", agreed.fingerprint,
                        agreed.sent_fingerprint, agreed.source_hash, agreed.revision,
                        agreed.last_revision, agreed.in_other_history, name, agreed.file);
  }
  if (text != saved_) {
    if (auto written = Write(path_, text); !written) return written;
    saved_ = std::move(text);
  }
  if (ReadFile(prefix_path_).value_or("") == prefix_) return {};
  return Write(prefix_path_, prefix_);
}

Result<Path> Ledger::KeepCopy(const std::string& file) const {
  const std::optional<std::string> bytes = ReadFile(root_ / file);
  if (!bytes) return Fail(ErrorCode::kNotFound, "{}: cannot be read", (root_ / file).string());
  Path copy = root_ / kHiddenFolder / "replaced" / fmt::format("{:016x}", HashOf(*bytes)) /
              Path(file).filename();
  if (auto written = Write(copy, *bytes); !written) return Forward(written);
  return copy;
}

Result<> Ledger::Write(const Path& path, std::string_view bytes) const {
  if (auto inside = ResolveInside(root_, path.lexically_relative(root_)); !inside) {
    return Forward(inside);
  }
  // The memory is one machine's, so it keeps itself out of version control.
  const Path ignore = root_ / kHiddenFolder / ".gitignore";
  if (StampOf(ignore).error != 0) {
    if (auto written = WriteAtomically(ignore, "*\n"); !written) return written;
  }
  return WriteAtomically(path, bytes);
}

}  // namespace curvecast::cli
