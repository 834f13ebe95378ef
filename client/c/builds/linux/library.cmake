# libcurvecast.so, which needs only glibc.

set(oldest_glibc 2.25)
set(glibc ${PROJECT_BINARY_DIR}/glibc)
set(glibc_libraries ${glibc}/libpthread.so.0 ${glibc}/libm.so.6 ${glibc}/libc.so.6)
add_custom_command(OUTPUT ${glibc_libraries}
  COMMAND ${platform}/old-glibc.sh ${CMAKE_C_COMPILER} ${oldest_glibc} ${glibc}
  DEPENDS ${platform}/old-glibc.sh
  COMMENT "Listing the symbols of glibc ${oldest_glibc}")
add_custom_target(old_glibc DEPENDS ${glibc_libraries})

add_library(curvecast SHARED)
add_dependencies(curvecast old_glibc)
curvecast_sources(curvecast client/c/native ${platform_folder})
set_target_properties(curvecast PROPERTIES LINK_DEPENDS ${platform}/exports.map SKIP_BUILD_RPATH ON)
# Once loaded it stays, since threads may still hold its thread-local objects.
target_link_options(curvecast PRIVATE -s -nodefaultlibs -fuse-ld=gold
  LINKER:--gc-sections,--icf=all
  LINKER:--version-script,${platform}/exports.map,-z,defs,-z,now,-z,nodelete)
string(JOIN " " CMAKE_CXX_STANDARD_LIBRARIES
  -l:libstdc++.a -lgcc_eh -lgcc ${glibc_libraries} -l:libc_nonshared.a -l:ld-linux-x86-64.so.2)

include(${builds}/native_cold_code.cmake)
