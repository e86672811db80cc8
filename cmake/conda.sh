# shellcheck shell=bash
# For cmake/quickstart without apt or root: uses what the machine has, and takes only the rest from
# conda-forge.

declare -A conda_packages=(
    [cc]=gcc [c++]=gxx [cmake]=cmake [ninja]=ninja [make]=make [jq]=jq [dot]=graphviz
    [llvm-spirv]='llvm-spirv-19 clangxx=19' [spirv-val]=spirv-tools
    [level_zero/ze_api.h]=level-zero-devel [spirv/unified1/spirv.h]=spirv-headers
    [ffi.h]=libffi [zlib.h]=zlib [cmocka.h]=cmocka
)
conda_options=() # for CMake

has_header() {
    local folder folders prefixes=${CMAKE_PREFIX_PATH:-}:
    IFS=: read -ra folders <<<"${CPATH:-}:${prefixes//://include:}"
    for folder in "${folders[@]}"; do
        [ ! -e "${folder:-/nonexistent}/$1" ] || return 0
    done
    ${CC:-cc} -E -include "$1" -x c /dev/null >/dev/null 2>&1
}

# Whether PATH has the program, under its plain name or with a version after it.
has_program() {
    compgen -c "$1" | grep -xE "$1(-[0-9]+)?" >/dev/null
}

has_llvm() {
    local PATH=$PATH
    [ ! -d "${OFFZE_LLVM:-}" ] || PATH=$OFFZE_LLVM:$PATH
    has_program icx || { has_program clang && has_program llvm-spirv; }
}

is_at_hand() {
    case $1 in
    *.h) has_header "$1" ;;
    cc) command -v "${CC:-cc}" ;;
    c++) command -v "${CXX:-c++}" ;;
    cmake) cmake --version 2>&1 | grep -E 'version (3\.[2-9][0-9]|[4-9])' ;;
    ninja) command -v ninja || command -v make ;;
    llvm-spirv) has_llvm ;;
    *) command -v "$1" ;;
    esac >/dev/null
}

# enter_environment FOLDER, if that exists.
enter_environment() {
    [ -d "$1/conda-meta" ] || return 0
    # conda's compiler has a C library of its own, which the system's headers and libraries do not suit.
    if [ -n "$system_compiler" ]; then
        export CC=$system_compiler
    else
        # shellcheck disable=SC2034 # cmake/quickstart reads it
        conda_options=(-DCMAKE_FIND_USE_CMAKE_SYSTEM_PATH=OFF)
    fi
    export PATH=$1/bin:$PATH CMAKE_PREFIX_PATH=$1${CMAKE_PREFIX_PATH:+:$CMAKE_PREFIX_PATH}
}

# provide_without_root FOLDER NEED... installs what is missing in an environment there.
provide_without_root() {
    local folder=$1 need missing=() packages=() conda action=create system_compiler
    system_compiler=$(command -v "${CC:-cc}") || true
    enter_environment "$folder"
    for need in "${@:2}"; do
        is_at_hand "$need" && continue
        missing+=("$need")
        read -ra packages <<<"${packages[*]} ${conda_packages[$need]}"
    done
    [ ${#missing[@]} -gt 0 ] || return 0

    if ! conda=$(type -P micromamba || type -P mamba || type -P "${CONDA_EXE:-conda}"); then
        echo "Nothing can be installed, since that takes apt and root, micromamba or conda. Load modules" \
            "for these, or add their folders to PATH and CMAKE_PREFIX_PATH:" >&2
        printf '  %s\n' "${missing[@]}" >&2
        return 1
    fi
    [ ! -d "$folder/conda-meta" ] || action=install
    echo "Installing with ${conda##*/} in $folder: ${packages[*]}"
    "$conda" $action --quiet --yes --prefix "$folder" --override-channels -c conda-forge "${packages[@]}"
    enter_environment "$folder"
}
