# What happens when the package is loaded.

# Calls `action` whenever `package` is loaded, and at once if it already is.
when_loaded <- function(package, action) {
  setHook(packageEvent(package, "onLoad"), function(...) action())
  if (isNamespaceLoaded(package)) action()
}

.onLoad <- function(libname, pkgname) {
  alias_released_class(parent.env(topenv()))
  when_loaded("parsnip", register_with_parsnip)
  when_loaded("mlr3", register_with_mlr3)
  when_loaded("party", share_name_with_party)
}
