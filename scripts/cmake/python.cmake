# The Python package. PYTHONPATH=build/python imports it: that folder has the extension module, its
# stub, and links to the sources in lib/python/latent.

execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir OUTPUT_VARIABLE nanobind_ROOT
  OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(nanobind CONFIG REQUIRED)

set(package_dir ${PROJECT_BINARY_DIR}/python/latent)
file(MAKE_DIRECTORY ${package_dir})
file(GLOB package_sources CONFIGURE_DEPENDS lib/python/latent/*)
list(FILTER package_sources EXCLUDE REGEX __pycache__)
foreach(source IN LISTS package_sources)
  get_filename_component(name ${source} NAME)
  file(CREATE_LINK ${source} ${package_dir}/${name} SYMBOLIC)
endforeach()

file(CREATE_LINK ${PROJECT_SOURCE_DIR}/lib/python/latent.pth ${package_dir}.pth SYMBOLIC)

file(GLOB binding_sources CONFIGURE_DEPENDS lib/python/bindings/*.cc)
nanobind_add_module(latent-python NOMINSIZE NOSTRIP NB_SUPPRESS_WARNINGS
  NB_DOMAIN latent ${binding_sources})
get_target_property(nanobind_library latent-python LINK_LIBRARIES)
target_compile_options(${nanobind_library} PRIVATE -w)
target_link_libraries(latent-python PRIVATE latent)
# GCC warns of the empty optionals that nanobind copies.
target_compile_options(latent-python PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>)
target_compile_definitions(latent-python PRIVATE LATENT_VERSION="${PROJECT_VERSION}")
set_target_properties(latent-python PROPERTIES OUTPUT_NAME _core LIBRARY_OUTPUT_DIRECTORY ${package_dir})
nanobind_add_stub(python MODULE latent._core OUTPUT ${package_dir}/_core.pyi
  PYTHON_PATH ${PROJECT_BINARY_DIR}/python DEPENDS latent-python)
