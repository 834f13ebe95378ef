// The compiled part of fmt, which Debian packages only as a shared library for the host.

#include <fmt/format.h>

namespace fmt::detail {

#ifdef __wasm__
// Messages need only "{}" and "{0}" to "{9}", so this leaves out fmt's parser, padding and
// rounding. A number is written in full, whatever its field asks for, but for "{:02x}".
template <>
void vformat_to(buffer<char>& text, string_view format, format_args args,
                [[maybe_unused]] locale_ref loc) {
  const appender out(text);
  int index = 0;
  for (const char* next = format.begin(); next != format.end(); ++next) {
    if (*next != '{' || next[1] == '{') {
      text.push_back(*next);
      next += *next == '{' || *next == '}' ? 1 : 0;
      continue;
    }
    if (next[1] >= '0' && next[1] <= '9') index = next[1] - '0';
    while (*next != '}') ++next;
    const auto put = [&]<typename Value>(Value value) {
      if constexpr (std::is_same_v<Value, unsigned>) {
        if (next[-1] == 'x') {
          for (const unsigned digit : {value / 16 % 16, value % 16})
            text.push_back("0123456789abcdef"[digit]);
          return;
        }
      }
      if constexpr (std::is_same_v<Value, bool> || std::is_same_v<Value, char> ||
                    std::is_same_v<Value, double> || std::is_convertible_v<Value, string_view>) {
        write<char>(out, value);
      } else if constexpr (std::is_integral_v<Value> && sizeof(Value) <= 8) {
        write<char>(out, format_int(value).c_str());
      }
    };
    visit_format_arg(put, args.get(index++));
  }
}
#else
template void vformat_to(buffer<char>&, string_view, format_args, locale_ref);
#endif

}  // namespace fmt::detail

// This uses the above, and so comes after it.
#include <fmt/format-inl.h>

namespace fmt::detail {

template dragonbox::decimal_fp<float> dragonbox::to_decimal(float) noexcept;
template dragonbox::decimal_fp<double> dragonbox::to_decimal(double) noexcept;
template thousands_sep_result<char> thousands_sep_impl<char>(locale_ref);
template char decimal_point_impl<char>(locale_ref);
template void buffer<char>::append(const char*, const char*);

}  // namespace fmt::detail
