#!/usr/bin/env bash
# usage: fetch_driver.sh FOLDER
# Unpacks Intel's current driver into FOLDER, with the loader, ocloc, and the newer C and C++
# libraries that they need. The packages are Debian 14's, from the archive that this machine's apt
# uses and under its settings. Nothing is installed, so any user can run this.
set -euo pipefail
[ $# = 1 ] || { sed -n '2s/^# //p' "$0" >&2 && exit 2; }
folder=$(realpath --canonicalize-missing "$1")
[ ! -x "$folder/bin/ocloc" ] || exit 0
# shellcheck source=cmake/releases.sh
. "$(dirname "$0")/../../cmake/releases.sh"

packages=(libze-intel-gpu1 libigc2 libigdfcl2 libigdgmm12 intel-ocloc libze1
    libc6 libstdc++6 libgcc-s1 zlib1g)
state=$(mktemp -d)
trap 'rm -rf "$state"' EXIT
mkdir -p "$folder/bin"
cd "$state"
apt_get_of forky "$state" update --error-on=any
apt_get_of forky "$state" download "${packages[@]}"
printf '%s\0' ./*.deb | xargs -0 -I{} dpkg-deb --extract {} "$folder"

# A newer C library works only with its own dynamic linker, so each program starts through that.
cat >"$folder/bin/start" <<'END'
#!/bin/sh
libraries=$(dirname "$0")/../usr/lib/x86_64-linux-gnu
export ZEL_LIBRARY_PATH="$libraries"
exec ${START_UNDER:-} "$libraries/ld-linux-x86-64.so.2" \
    --library-path "$libraries${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}" "$@"
END
cat >"$folder/bin/ocloc" <<'END'
#!/bin/sh
exec "$(dirname "$0")/start" "$(dirname "$0")"/../usr/bin/ocloc-* "$@"
END
chmod +x "$folder"/bin/{start,ocloc}
