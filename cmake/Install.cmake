# Installs whichever parts were built, with a CMake package and a pkg-config file that can be moved.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/winnow)

# Lets an installed file in <folder> find Winnow's shared libraries.
function(winnow_reach_libraries target folder)
  if(BUILD_SHARED_LIBS AND NOT DEFINED CMAKE_INSTALL_RPATH)
    file(RELATIVE_PATH libraries ${folder} ${CMAKE_INSTALL_FULL_LIBDIR})
    set_target_properties(${target} PROPERTIES
      INSTALL_RPATH $<IF:$<PLATFORM_ID:Darwin>,@loader_path,$ORIGIN>/${libraries})
  endif()
endfunction()

# Each has an export file of its own, so that a user of one needs nothing that the others link.
foreach(library winnow winnow_bake winnow_glsl)
  if(TARGET ${library})
    get_target_property(name ${library} EXPORT_NAME)
    winnow_reach_libraries(${library} ${CMAKE_INSTALL_FULL_LIBDIR})
    install(TARGETS ${library} EXPORT ${name} INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
    install(EXPORT ${name} NAMESPACE winnow:: FILE ${name}-targets.cmake
      DESTINATION ${package_folder})
  endif()
endforeach()

if(TARGET winnow_cli)
  winnow_reach_libraries(winnow_cli ${CMAKE_INSTALL_FULL_BINDIR})
  install(TARGETS winnow_cli)
endif()

install(DIRECTORY lib/include/winnow compute/include/winnow TYPE INCLUDE)
install(FILES README.md CHANGELOG.md LICENSE TYPE DOC)
install(DIRECTORY docs TYPE DOC)

configure_package_config_file(cmake/winnow-config.cmake.in winnow-config.cmake
  INSTALL_DESTINATION ${package_folder}
  PATH_VARS CMAKE_INSTALL_BINDIR CMAKE_INSTALL_INCLUDEDIR
  NO_SET_AND_CHECK_MACRO NO_CHECK_REQUIRED_COMPONENTS_MACRO)
write_basic_package_version_file(winnow-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES
  ${PROJECT_BINARY_DIR}/winnow-config.cmake ${PROJECT_BINARY_DIR}/winnow-config-version.cmake
  cmake/Bake.cmake cmake/Metis.cmake cmake/Shaderc.cmake cmake/Shaders.cmake cmake/VulkanHeaders.cmake
  DESTINATION ${package_folder})

if(TARGET winnow)
  file(RELATIVE_PATH pc_to_headers
    ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
  if(UNIX AND NOT BUILD_SHARED_LIBS)
    set(pc_system_libraries "-pthread -lm")
  endif()
  configure_file(cmake/winnow.pc.in winnow.pc @ONLY)
  install(FILES ${PROJECT_BINARY_DIR}/winnow.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endif()

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR DEB)
  set(CPACK_PACKAGE_CONTACT "The Winnow maintainers")
  set(CPACK_PACKAGE_DESCRIPTION "The libraries, their C and GLSL headers, and the winnow program.")
  set(CPACK_STRIP_FILES ON)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "mesa-vulkan-drivers | vulkan-icd, libvulkan-dev, glslc")
  set(CPACK_DEBIAN_PACKAGE_SUGGESTS "libmeshoptimizer-dev, libmetis-dev, libshaderc-dev, glslang-dev, spirv-tools")
  include(CPack)
endif()
