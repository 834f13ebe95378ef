// What GCC's static libraries take from a newer glibc than the one that the library asks for.

#include <dlfcn.h>
#include <link.h>
#include <pthread.h>
#include <unistd.h>

#include <cstdint>
#include <ctime>
#include <span>

namespace {

// Fills in `data`, a dl_find_object, if the object holds the address in its dlfo_map_start.
int FindUnwindTables(dl_phdr_info* object, size_t /*size*/, void* data) {
  auto& found = *static_cast<struct dl_find_object*>(data);
  const auto address = reinterpret_cast<uintptr_t>(found.dlfo_map_start);
  bool holds_address = false;
  uintptr_t tables = 0;
  for (const auto& segment : std::span(object->dlpi_phdr, object->dlpi_phnum)) {
    const uintptr_t start = object->dlpi_addr + segment.p_vaddr;
    if (segment.p_type == PT_LOAD && address - start < segment.p_memsz) holds_address = true;
    if (segment.p_type == PT_GNU_EH_FRAME) tables = start;
  }
  if (!holds_address) return 0;
  found.dlfo_eh_frame = reinterpret_cast<void*>(tables);  // NOLINT(performance-no-int-to-ptr)
  return 1;
}

}  // namespace

// NOLINTBEGIN(bugprone-reserved-identifier,readability-*): these are glibc's names.
extern "C" {

// 2.32. Zero is always safe: reference counts are then atomic.
char __libc_single_threaded = 0;

// 2.35. The unwinder reads only dlfo_eh_frame.
int _dl_find_object(void* address, struct dl_find_object* found) noexcept {
  *found = {.dlfo_map_start = address};
  return dl_iterate_phdr(FindUnwindTables, found) != 0 ? 0 : -1;
}

// 2.36. It is one of std::random_device's sources.
uint32_t arc4random() noexcept {
  uint32_t bits = 0;
  return getentropy(&bits, sizeof(bits)) == 0 ? bits : static_cast<uint32_t>(clock());
}

// 2.30. The older call waits by the wall clock, so setting that back prolongs one wait.
int pthread_cond_clockwait(pthread_cond_t* condition, pthread_mutex_t* mutex, clockid_t clock,
                           const timespec* until) {
  constexpr int64_t kSecond = 1'000'000'000;
  timespec now{};
  timespec wall{};
  clock_gettime(clock, &now);
  clock_gettime(CLOCK_REALTIME, &wall);
  const int64_t nanoseconds = kSecond + wall.tv_nsec + (until->tv_nsec - now.tv_nsec);
  wall.tv_sec += (until->tv_sec - now.tv_sec) + nanoseconds / kSecond - 1;
  wall.tv_nsec = nanoseconds % kSecond;
  return pthread_cond_timedwait(condition, mutex, &wall);
}
}
// NOLINTEND(bugprone-reserved-identifier,readability-*)
