# shellcheck shell=bash
# Installing packages with apt, for cmake/quickstart and the steps of .ci/run. Releases differ in
# what they have, so each choice follows what apt offers, and never the name of the release.

has_apt() {
    command -v apt-get >/dev/null && command -v dpkg-query >/dev/null
}

# is_installed PACKAGE...
is_installed() {
    local package
    for package; do
        [[ $(dpkg-query --show --showformat '${db:Status-Status} ' "$package" 2>/dev/null) =~ \
            (^| )installed ]] || return
    done
}

# is_offered PACKAGE...
is_offered() {
    local package
    for package; do
        LC_ALL=C apt-cache policy "^${package//+/[+]}\$" 2>/dev/null |
            grep 'Candidate: [0-9]' >/dev/null || return
    done
}

# apt does not wait for another's lock on its lists, and two steps of .ci/run may call it at once.
apt_get() {
    local as_root=()
    [ "$(id -u)" = 0 ] || as_root=(sudo)
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive flock /var/lib/apt \
        apt-get -qq -o Acquire::Retries=3 -o DPkg::Lock::Timeout=300 "$@"
}

may_install() {
    [ "$(id -u)" = 0 ] || command -v sudo >/dev/null
}

# Updates apt's lists, once. One broken source must not stop an installation from the others.
update_package_lists() {
    [ -z "${package_lists_are_updated:-}" ] && may_install || return 0
    package_lists_are_updated=yes
    apt_get update >&2 || echo "Some package lists could not be updated" >&2
}

# need_packages PACKAGE... installs those that are missing. One whose name ends in ? is left out
# where apt does not offer it. Without apt it does nothing, and the missing tool's user complains.
need_packages() {
    has_apt || return 0
    local package missing=() wanted=()
    for package; do
        is_installed "${package%\?}" || missing+=("$package")
    done
    # An optional package that is never offered must not cost an update on every call.
    for package in "${missing[@]}"; do
        [[ $package == *\? ]] || update_package_lists
    done
    for package in "${missing[@]}"; do
        if [[ $package != *\? ]] || is_offered "${package%\?}"; then
            wanted+=("${package%\?}")
        fi
    done
    [ ${#wanted[@]} -gt 0 ] || return 0

    if ! may_install; then
        echo "There is no sudo. As root, run: apt-get install ${wanted[*]}" >&2
        return 1
    fi
    echo "Installing with apt-get: ${wanted[*]}"
    apt_get install --yes --no-install-recommends "${wanted[@]}"
}

# Sets llvm_packages to the tools of one version of LLVM: a set that is installed, or else the newest
# that apt offers whole.
choose_llvm() {
    local version
    for version in {15..40}; do
        llvm_packages=({clang,llvm,llvm-spirv}-"$version")
        ! is_installed "${llvm_packages[@]}" || return 0
    done
    update_package_lists
    for version in {40..14}; do
        llvm_packages=({clang,llvm,llvm-spirv}-"$version")
        ! is_offered "${llvm_packages[@]}" || return 0
    done
    echo "apt offers no version of LLVM with all of clang, llvm and llvm-spirv." \
        "On Ubuntu, enable universe; without sudo, run apt-get update as root first." >&2
    return 1
}
