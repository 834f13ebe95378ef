# What `cmake --install` adds to the libraries and programs, and the Debian package made of it all.

set(config_folder ${CMAKE_INSTALL_LIBDIR}/cmake/curvecast)
set(components core)
if(CURVECAST_SERVICE)
  list(APPEND components world)
endif()
if(TARGET curvecast_client)
  list(APPEND components client)
endif()
foreach(component ${components})
  install(EXPORT curvecast-${component} NAMESPACE curvecast:: DESTINATION ${config_folder})
endforeach()

include(CMakePackageConfigHelpers)
configure_file(${CMAKE_CURRENT_LIST_DIR}/curvecast-config.cmake.in curvecast-config.cmake @ONLY)
write_basic_package_version_file(curvecast-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/curvecast-config.cmake
              ${PROJECT_BINARY_DIR}/curvecast-config-version.cmake
        DESTINATION ${config_folder})

install(FILES README.md CHANGELOG.md LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR} RENAME copyright)
install(DIRECTORY docs examples DESTINATION ${CMAKE_INSTALL_DOCDIR} USE_SOURCE_PERMISSIONS
        PATTERN node_modules EXCLUDE PATTERN __pycache__ EXCLUDE PATTERN .mypy_cache EXCLUDE
        PATTERN generated EXCLUDE)

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR DEB)
  set(CPACK_PACKAGE_CONTACT "The Curvecast maintainers")
  set(CPACK_STRIP_FILES ON)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  # For find_package(curvecast). The programs run without them.
  string(JOIN ", " CPACK_DEBIAN_PACKAGE_RECOMMENDS libexpected-dev libfmt-dev libgrpc++-dev
    libhwy-dev libprotobuf-dev protobuf-compiler-grpc zlib1g-dev)
  include(CPack)
endif()
