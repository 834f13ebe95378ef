// The compiled part of fmt, which Debian packages only as a shared library for the host.

#include <fmt/format-inl.h>

namespace fmt::detail {

#ifdef __wasm__
// Only "{:a}" comes here, which no message uses. It would bring all of printf with it.
template <>
int snprintf_float(double /*value*/, int /*precision*/, float_specs /*specs*/, buffer<char>& buf) {
  buf.push_back('?');
  return 0;
}
#endif

template dragonbox::decimal_fp<float> dragonbox::to_decimal(float) noexcept;
template dragonbox::decimal_fp<double> dragonbox::to_decimal(double) noexcept;
template thousands_sep_result<char> thousands_sep_impl<char>(locale_ref);
template char decimal_point_impl<char>(locale_ref);
template void buffer<char>::append(const char*, const char*);
template void vformat_to(buffer<char>&, string_view, format_args, locale_ref);

}  // namespace fmt::detail
