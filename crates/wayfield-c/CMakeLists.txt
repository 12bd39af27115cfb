# Builds libwayfield with cargo, and installs it with its headers and its pkg-config and CMake files.
cmake_minimum_required(VERSION 3.16)

get_filename_component(root "${CMAKE_CURRENT_LIST_DIR}/../.." ABSOLUTE)
file(STRINGS "${root}/Cargo.toml" version REGEX "^version = ")
string(REGEX MATCH "[0-9]+\\.[0-9]+\\.[0-9]+" version "${version}")
# No C is compiled, but the compiler tells where libraries go and what they are called.
project(wayfield VERSION ${version} LANGUAGES C)
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(WAYFIELD_PROFILE release CACHE STRING "The cargo profile to build with")
set(WAYFIELD_BUILT "" CACHE PATH "A folder in which cargo has built wayfield-c already")

set(built "${WAYFIELD_BUILT}")
if(NOT built)
  find_program(CARGO cargo)
  if(NOT CARGO)
    message(FATAL_ERROR "cargo was not found; install Rust, or set WAYFIELD_BUILT")
  endif()
  set(target_dir "${root}/target")
  if(DEFINED ENV{CARGO_TARGET_DIR})
    get_filename_component(target_dir "$ENV{CARGO_TARGET_DIR}" ABSOLUTE BASE_DIR "${root}")
  endif()
  add_custom_target(libwayfield ALL
    "${CARGO}" build --locked --package wayfield-c --profile ${WAYFIELD_PROFILE} --target-dir "${target_dir}"
    WORKING_DIRECTORY "${root}" USES_TERMINAL VERBATIM)
  string(REGEX REPLACE "^dev$" debug profile_dir "${WAYFIELD_PROFILE}")
  set(built "${target_dir}/${profile_dir}")
endif()

# `system_libraries` are those that Rust's standard library needs in a static link.
set(libdir "${CMAKE_INSTALL_LIBDIR}")
set(shared_dir "${libdir}")
set(static libwayfield.a)
if(WIN32)
  # The import library holds the DLL's name, so that stays as cargo gave it.
  set(shared wayfield_c.dll)
  set(shared_dir "${CMAKE_INSTALL_BINDIR}")
  set(system_libraries kernel32 ntdll userenv ws2_32 dbghelp)
  install(PROGRAMS "${built}/${shared}" DESTINATION "${shared_dir}")
  if(MSVC)
    set(link_name wayfield.lib)
    set(static wayfield_static.lib)
    install(FILES "${built}/wayfield_c.dll.lib" DESTINATION "${libdir}" RENAME ${link_name})
  else()
    set(link_name libwayfield.dll.a)
    install(FILES "${built}/libwayfield_c.dll.a" DESTINATION "${libdir}" RENAME ${link_name})
  endif()
else()
  # build.rs has put the same name in the library.
  if(APPLE)
    set(shared libwayfield.${PROJECT_VERSION_MAJOR}.dylib)
    set(system_libraries m)
  else()
    set(shared libwayfield.so.${PROJECT_VERSION_MAJOR})
    set(system_libraries util rt pthread m dl)
  endif()
  set(link_name libwayfield${CMAKE_SHARED_LIBRARY_SUFFIX})
  install(PROGRAMS "${built}/libwayfield_c${CMAKE_SHARED_LIBRARY_SUFFIX}" DESTINATION "${libdir}" RENAME ${shared})
  file(CREATE_LINK ${shared} "${PROJECT_BINARY_DIR}/${link_name}" SYMBOLIC)
  install(FILES "${PROJECT_BINARY_DIR}/${link_name}" DESTINATION "${libdir}")
endif()
install(FILES "${built}/${CMAKE_STATIC_LIBRARY_PREFIX}wayfield_c${CMAKE_STATIC_LIBRARY_SUFFIX}"
  DESTINATION "${libdir}" RENAME ${static})
install(FILES include/wayfield.h include/wayfield.hpp DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")

# Both kinds of package file go by their own folder, so the installation may be moved.
file(RELATIVE_PATH to_headers "${CMAKE_INSTALL_FULL_LIBDIR}" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
list(TRANSFORM system_libraries PREPEND -l OUTPUT_VARIABLE system_flags)
list(JOIN system_flags " " system_flags)
configure_file(cmake/wayfield.pc.in wayfield.pc @ONLY)
install(FILES "${PROJECT_BINARY_DIR}/wayfield.pc" DESTINATION "${libdir}/pkgconfig")

set(includedir "${CMAKE_INSTALL_INCLUDEDIR}")
configure_package_config_file(cmake/wayfield-config.cmake.in wayfield-config.cmake
  INSTALL_DESTINATION "${libdir}/cmake/wayfield" PATH_VARS includedir libdir shared_dir
  NO_SET_AND_CHECK_MACRO NO_CHECK_REQUIRED_COMPONENTS_MACRO)
write_basic_package_version_file(wayfield-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES "${PROJECT_BINARY_DIR}/wayfield-config.cmake" "${PROJECT_BINARY_DIR}/wayfield-config-version.cmake"
  DESTINATION "${libdir}/cmake/wayfield")
