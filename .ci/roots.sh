# shellcheck shell=bash
# Bare roots of other Debian releases. Making and entering one takes the privileges of root.

# shellcheck source=cmake/releases.sh
. "$(dirname "${BASH_SOURCE[0]}")/../cmake/releases.sh"

# make_root RELEASE FOLDER makes the root unless it is there. It fails, and says why, if it cannot.
make_root() {
    [ ! -e "$2/.complete" ] || return 0
    if ! unshare --mount true; then
        echo "this user may not make a mount namespace"
        return 1
    fi
    # debootstrap checks an index's signature but not its date, so apt is asked first, with the
    # checks that the root's own apt will make.
    apt_get_of "$1" "$2" -o Acquire::Check-Valid-Until=true -o Acquire::Check-Date=true \
        update --error-on=any || return
    rm -rf "$2"
    # Every release is made by sid's script, which an older debootstrap has too.
    unshare --mount debootstrap --variant=minbase --force-check-gpg --keyring="$debian_keyring" \
        "$1" "$2" "$(debian_mirror)" /usr/share/debootstrap/scripts/sid || return
    # The root is thrown away, so a crash in the middle of an installation loses nothing.
    echo force-unsafe-io >"$2/etc/dpkg/dpkg.cfg.d/unsafe-io"
    touch "$2/.complete"
}

# in_root ROOT FOLDER COMMAND... runs the command in the root, in the current folder. FOLDER, which
# must hold the current one, has the same path there. The mounts end with the command.
in_root() {
    # shellcheck disable=SC2016 # the inner shell expands these
    unshare --mount --propagation private bash -euc '
        root=$1 folder=$2
        shift 2
        mkdir -p "$root$folder"
        mount --bind "$folder" "$root$folder"
        for system in /dev /proc /sys; do mount --rbind $system "$root$system"; done
        cp /etc/hosts /etc/resolv.conf "$root/etc"
        exec chroot "$root" env --chdir="$PWD" --unset=OFFZE_{KERNEL_OPTIONS,CACHE_DIR,TEST_INTEL_DIR} \
            LC_ALL=C.UTF-8 PATH=/usr/sbin:/usr/bin "$@"' in_root "$@"
}

# follow_readme_on RELEASE runs the README's first commands on a copy of the checkout in that root.
follow_readme_on() {
    local root=$PWD/build/roots/$1 reason commands
    local copy=$root.checkout
    need_packages git debootstrap debian-archive-keyring
    reason=$(make_root "$1" "$root" 2>&1) ||
        skip "Debian $1 could not be fetched: $(tail -n 3 <<<"$reason")"
    commands=$(readme_commands)
    mkdir -p "$copy"
    # A file that the checkout has lost since an earlier run must go here too.
    find "$copy" -mindepth 1 -maxdepth 1 ! -name build -exec rm -r {} +
    sources | tar --create --files-from - | tar --extract --directory "$copy"
    cd "$copy" || return
    quietly in_root "$root" "$copy" bash -exc "$commands"
}
