# What pip installs beside the Python sources. The tools are the executables themselves, in the
# environment's bin/, and their library is in its lib/latent.

# The module holds liblatent, and shares none of its names with the rest of the process.
target_link_options(latent-python PRIVATE LINKER:--exclude-libs=ALL LINKER:--as-needed)
install(TARGETS latent-python LIBRARY DESTINATION latent)
install(FILES ${package_dir}/_core.pyi DESTINATION latent)
install(FILES lib/python/latent.pth DESTINATION .)

set_target_properties(${tools} PROPERTIES INSTALL_RPATH "$ORIGIN/../lib/latent")
install(TARGETS ${tools} RUNTIME DESTINATION ${SKBUILD_SCRIPTS_DIR})

# A wheel holds no links, so the library has one name.
set_property(TARGET latent-cli PROPERTY VERSION)
install(TARGETS latent-cli LIBRARY DESTINATION ${SKBUILD_DATA_DIR}/lib/latent NAMELINK_SKIP)
install_parquet(${SKBUILD_DATA_DIR}/lib/latent)

# The extension has a copy of this small module too, which finds ICU where the tools do.
set_target_properties(latent-icu PROPERTIES INSTALL_RPATH "$ORIGIN/..;$ORIGIN/../../../../latent")
install(TARGETS latent-icu LIBRARY DESTINATION ${SKBUILD_DATA_DIR}/lib/latent/latent-icu)
install(TARGETS latent-icu LIBRARY DESTINATION latent/latent-icu)
