# The module for Parquet, in latent-parquet/ beside the tools' library. It links the system's Apache
# Arrow if there is one. Otherwise it takes the two libraries of a pyarrow wheel with it: the wheel
# that scripts/setup.sh unpacks, or the one that pip installs for its build.

# install_parquet(LIBRARY_DIR ...). Any further arguments go to each install().
function(install_parquet library_dir)
  if(TARGET latent-parquet)
    install(TARGETS latent-parquet LIBRARY DESTINATION ${library_dir}/latent-parquet ${ARGN})
    install(FILES ${arrow_libraries} ${arrow_licences} DESTINATION ${library_dir}/latent-parquet ${ARGN})
  endif()
endfunction()

if(NOT LATENT_PARQUET)
  return()
endif()
find_package(Parquet CONFIG QUIET)
if(Parquet_VERSION VERSION_LESS 25)
  set(Parquet_FOUND OFF)
endif()
if(NOT Parquet_FOUND)
  # Not cached, since pip removes its copy after each build.
  find_path(LATENT_PYARROW include/parquet/file_reader.h PATH_SUFFIXES pyarrow
    PATHS ${CMAKE_PREFIX_PATH} ${PROJECT_SOURCE_DIR}/build-arrow/${CMAKE_SYSTEM_PROCESSOR}
    NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH NO_CACHE)
  if(NOT LATENT_PYARROW)
    message(STATUS "Apache Arrow was not found: Parquet files will be refused")
    return()
  endif()
endif()

file(GLOB parquet_sources CONFIGURE_DEPENDS lib/data/parquet/arrow/*.cc)
add_library(latent-parquet MODULE ${parquet_sources})
set_target_properties(latent-parquet PROPERTIES
  PREFIX ""
  OUTPUT_NAME module
  LIBRARY_OUTPUT_DIRECTORY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/latent-parquet
  CXX_VISIBILITY_PRESET hidden
  INSTALL_RPATH "$ORIGIN")
add_dependencies(tools latent-parquet)

if(Parquet_FOUND)
  target_link_libraries(latent-parquet PRIVATE Parquet::parquet_shared)
  set_target_properties(latent-parquet PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
else()
  file(GLOB arrow_libraries ${LATENT_PYARROW}/libparquet.so.* ${LATENT_PYARROW}/libarrow.so.*)
  file(GLOB arrow_licences ${LATENT_PYARROW}/../pyarrow-*.dist-info/licenses/*)
  target_include_directories(latent-parquet SYSTEM PRIVATE ${LATENT_PYARROW}/include)
  target_link_libraries(latent-parquet PRIVATE ${arrow_libraries})
endif()
