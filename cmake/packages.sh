# shellcheck shell=bash
# Installing Debian's packages, for cmake/quickstart and the steps of .ci/run.

is_debian_12() {
    grep -qsx 'ID=debian' /etc/os-release && grep -qsx 'VERSION_ID="12"' /etc/os-release
}

is_installed() {
    dpkg-query --show --showformat '${db:Status-Status}\n' "$1" 2>/dev/null | grep -qx installed
}

# Installs those of the packages that are missing. On another system it can only name them.
need_packages() {
    if ! is_debian_12; then
        echo "This is not Debian 12, so nothing is installed. It needs your system's packages for:"
        echo "  $*"
        return
    fi

    local package missing=() as_root=()
    for package; do
        is_installed "$package" || missing+=("$package")
    done
    [ ${#missing[@]} -gt 0 ] || return 0

    if [ "$(id -u)" != 0 ]; then
        if ! command -v sudo >/dev/null; then
            echo "There is no sudo. As root, run: apt-get install ${missing[*]}" >&2
            return 1
        fi
        as_root=(sudo)
    fi
    echo "Installing with ${as_root[*]:+sudo }apt-get: ${missing[*]}"
    local apt=("${as_root[@]}" env DEBIAN_FRONTEND=noninteractive
        apt-get -qq -o Acquire::Retries=3 -o DPkg::Lock::Timeout=300)
    # One broken source must not stop an installation from the others.
    "${apt[@]}" update || echo "Some package lists could not be updated" >&2
    "${apt[@]}" install --yes --no-install-recommends "${missing[@]}"
}
