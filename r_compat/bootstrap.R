# Copies the shared core into the package. pkgbuild, and so pak and remotes, run this before they
# build from a repository, where src/core is a link or, without symbolic links, a file of text.
if (dir.exists("../cpp/core")) {
  unlink("src/core")
  stopifnot(file.copy("../cpp/core", "src", recursive = TRUE))
}
