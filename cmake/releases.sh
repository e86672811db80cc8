# shellcheck shell=bash
# Other releases of Debian, from the archive that this machine's apt uses.

debian_keyring=/usr/share/keyrings/debian-archive-keyring.gpg

debian_mirror() {
    # shellcheck disable=SC2016 # apt expands it
    apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | awk 'NR == 1; END { exit !NR }' ||
        { echo "apt has no list of Debian's packages" >&2 && false; }
}

# apt_get_of RELEASE FOLDER ARGUMENT... runs apt-get on that release. It keeps its lists in FOLDER
# and leaves the machine's own alone, so any user can update them and download packages.
apt_get_of() {
    local mirror
    mirror=$(debian_mirror) || return
    mkdir -p "$2/lists"
    chmod a+rx "$2"
    echo "deb [signed-by=$debian_keyring] $mirror $1 main" >"$2/sources.list"
    apt-get -qq -o Acquire::Retries=3 -o Dir::Cache="$2" -o Dir::State::lists="$2/lists" \
        -o Dir::Etc::sourcelist="$2/sources.list" -o Dir::Etc::sourceparts=- "${@:3}"
}
