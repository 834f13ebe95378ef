#include "curvecast/client/cli/output/output_file.h"

#include <unistd.h>

#include <atomic>
#include <csignal>
#include <cstring>
#include <list>
#include <optional>
#include <string>
#include <vector>

#include "curvecast/client/cli/output/replaced_output.h"
#include "curvecast/client/cli/output/text.h"

namespace curvecast::cli {
namespace {

namespace fs = std::filesystem;

constexpr int kEndingSignals[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT};

// The drafts on disk. A signal handler may run on any thread and cannot use a mutex.
std::atomic_flag drafts_locked;
std::list<std::string>& Drafts() {
  static auto* const drafts = new std::list<std::string>;  // A signal may come during exit.
  return *drafts;
}

sigset_t EndingSignals() {
  sigset_t signals;
  sigemptyset(&signals);
  for (const int number : kEndingSignals) sigaddset(&signals, number);
  return signals;
}

// Keeps the handler away, on this thread and on others, while a draft comes or goes.
class DraftsLock {
 public:
  DraftsLock() {
    const sigset_t signals = EndingSignals();
    pthread_sigmask(SIG_BLOCK, &signals, &old_mask_);
    while (drafts_locked.test_and_set()) {
    }
  }
  DraftsLock(const DraftsLock&) = delete;
  DraftsLock& operator=(const DraftsLock&) = delete;
  ~DraftsLock() {
    drafts_locked.clear();
    pthread_sigmask(SIG_SETMASK, &old_mask_, nullptr);
  }

 private:
  sigset_t old_mask_{};
};

void RemoveDraftsAndEnd(int number) {
  while (drafts_locked.test_and_set()) {
  }
  for (const std::string& draft : Drafts()) unlink(draft.c_str());
  std::signal(number, SIG_DFL);
  std::raise(number);
}

void CatchEndingSignals() {
  Drafts();
  // Past a limit on file size, a write then fails instead of ending the program.
  std::signal(SIGXFSZ, SIG_IGN);
  for (const int number : kEndingSignals) {
    struct sigaction action {};
    sigaction(number, nullptr, &action);
    if (action.sa_handler != SIG_DFL) continue;  // As under nohup.
    action.sa_handler = RemoveDraftsAndEnd;
    action.sa_mask = EndingSignals();
    sigaction(number, &action, nullptr);
  }
}

// One part of a name. An empty one is "%", which nothing else becomes.
std::string Escaped(std::string_view part, bool is_folder) {
  std::string escaped = part.empty() ? "%" : "";
  for (const char c : part) {
    const auto byte = static_cast<unsigned char>(c);
    // Without dots, a folder cannot have the name of another asset's file.
    const bool is_bad_dot = c == '.' && (is_folder || escaped.empty());
    if (is_bad_dot || byte < 0x20 || byte == 0x7F || std::strchr("%\\:*?\"<>|", c) != nullptr) {
      escaped += fmt::format("%{:02X}", byte);
    } else {
      escaped += c;
    }
  }
  return escaped;
}

// Cuts a part that is too long for a file system into nested ones. Each but the last ends in "%+".
std::vector<std::string> Shortened(std::string part) {
  constexpr size_t kLongest = 230;
  std::vector<std::string> parts;
  while (part.size() > kLongest) {
    size_t cut = kLongest;
    while (cut > kLongest - 3 && (part[cut] & 0xC0) == 0x80) --cut;  // Not inside a character.
    parts.push_back(part.substr(0, cut) + "%+");
    part.replace(0, cut, "%+");
  }
  parts.push_back(std::move(part));
  return parts;
}

}  // namespace

OutputFile::OutputFile(fs::path file, std::unique_ptr<FileDraft> draft)
    : file_(std::move(file)), draft_(std::move(draft)), draft_path_(draft_->path()) {}

OutputFile::~OutputFile() {
  draft_.reset();
  const DraftsLock lock;
  Drafts().remove(draft_path_);
}

Result<std::unique_ptr<OutputFile>> OutputFile::Create(const fs::path& file) {
  CatchEndingSignals();
  // Opening a pipe waits for its reader, and Ctrl-C must work meanwhile.
  std::optional<DraftsLock> lock;
  std::error_code ignored;
  if (!fs::is_other(file, ignored)) lock.emplace();
  auto draft = FileDraft::Create(file);
  if (!draft) return Forward(draft);
  if (lock) Drafts().emplace_back((*draft)->path());
  return std::unique_ptr<OutputFile>(new OutputFile(file, std::move(*draft)));
}

Result<> OutputFile::Commit() {
  return ReplaceKeepingCopy(file_, [&] { return draft_->Commit(); });
}

Result<> WriteOutputFile(const fs::path& file, std::string_view bytes) {
  const auto output = OutputFile::Create(file);
  if (!output) return Forward(output);
  if (auto written = (*output)->Write(bytes); !written) return written;
  return (*output)->Commit();
}

bool MeansFolder(const fs::path& output) {
  std::error_code ignored;
  return output.native().ends_with('/') || fs::is_directory(output, ignored);
}

Result<fs::path> PathInFolder(const fs::path& folder, std::string_view name,
                              std::string_view ending) {
  const std::vector<std::string_view> parts = Split(name, '/');
  std::vector<std::string> steps;
  for (size_t i = 0; i < parts.size(); ++i) {
    for (std::string& step : Shortened(Escaped(parts[i], /*is_folder=*/i + 1 < parts.size()))) {
      steps.push_back(std::move(step));
    }
  }
  steps.back() += ending;

  fs::path path = folder;
  for (const std::string& step : steps) {
    std::error_code error;
    fs::create_directories(path, error);
    if (error) return CannotWrite(path, error.message());
    path /= step;
    if (fs::is_symlink(path, error)) {
      return CannotWrite(path, "it is a symbolic link, which could lead out of the output folder");
    }
  }
  return path;
}

}  // namespace curvecast::cli
