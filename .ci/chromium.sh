# Unless CHROMIUM is set, sets it to the machine's own, or else installs Debian's.

find_chromium() {
  if [ -n "${CHROMIUM:-}" ]; then return; fi
  if ! command -v chromium >/dev/null; then
    echo "Installing Chromium…"
    local as_root=(env DEBIAN_FRONTEND=noninteractive)
    if [ "$(id -u)" != 0 ]; then as_root=(sudo "${as_root[@]}"); fi
    "${as_root[@]}" apt-get update -qq
    "${as_root[@]}" apt-get install -y -qq --no-install-recommends chromium fonts-liberation >/dev/null
  fi
  CHROMIUM=$(command -v chromium)
}
