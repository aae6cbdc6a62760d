# Prints the path of a program. If the machine lacks it, installs the Debian package of that name first,
# with any further packages that are named.
find_program() {
  local PATH=$PATH:/usr/sbin
  if ! command -v "$1" >/dev/null; then
    echo "Installing $1…" >&2
    local as_root=(env DEBIAN_FRONTEND=noninteractive)
    if [ "$(id -u)" != 0 ]; then as_root=(sudo "${as_root[@]}"); fi
    "${as_root[@]}" apt-get update -qq >&2
    "${as_root[@]}" apt-get install -y -qq --no-install-recommends "$@" >/dev/null
  fi
  command -v "$1"
}
