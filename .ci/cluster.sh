# shellcheck shell=bash
# A cluster's login node: an ordinary user with a copy of the checkout, a home folder, micromamba and
# the system's plain commands, but no apt, no compiler, no LLVM and no CMake.

command -v micromamba >/dev/null || skip "there is no micromamba to fetch the tools"
[ "$(uname -m)" = x86_64 ] || skip "the tools are for x86-64"

home=$(mktemp -d)
trap 'rm -rf "$home"' EXIT
modules=$home/modules
mkdir -p "$home/bin" "$home/offze" "$modules/level-zero/include"
sources | tar --create --files-from - | tar --extract --directory "$home/offze"

hidden='^(apt|dpkg|sudo|.*clang|llvm|spirv|ocloc|nvcc|mpi|ompi|orte|x86_64-linux|g?(cc|c\+\+|\+\+|fortran)(-|$)|'
hidden+='(cpp|c89|c99|f77|f95)(-|$)|cmake|ctest|cpack|ccache|ninja|g?make$|csmith|gdb|valgrind)'
find /usr/bin/ -mindepth 1 -printf '%f\n' | grep -vE "$hidden" | sed 's|^|/usr/bin/|' |
    xargs -d '\n' ln -s -t "$home/bin"
ln -sf "$(command -v micromamba)" "$home/bin"

# Such a node has Level Zero's headers with its driver.
need_packages libze-dev
cp -r /usr/include/level_zero "$modules/level-zero/include"
user_path=$home/bin user_prefixes=$modules/level-zero

become=()
if [ "$(id -u)" = 0 ]; then
    become=(setpriv --reuid=nobody --regid=nogroup --clear-groups)
    chown -R nobody "$home"
fi

# as_user [VARIABLE=VALUE]... COMMAND... runs it in the copy.
as_user() {
    "${become[@]}" env --chdir="$home/offze" \
        --unset={CC,CXX,XDG_CACHE_HOME,CMAKE_GENERATOR,CMAKE_{C,CXX}_COMPILER_LAUNCHER} \
        --unset=OFFZE_{KERNEL_OPTIONS,CACHE_DIR,LLVM,TEST_INTEL_DIR} HOME="$home" \
        MAMBA_ROOT_PREFIX="$home/mamba" PATH="$user_path" CMAKE_PREFIX_PATH="$user_prefixes" "$@"
}

# load_module NAME PACKAGE... gives conda-forge's packages a prefix of their own.
load_module() {
    quietly as_user micromamba create --yes --prefix "$modules/$1" --override-channels \
        -c conda-forge "${@:2}" || skip "micromamba could not fetch ${*:2}"
    user_path=$modules/$1/bin:$user_path user_prefixes=$modules/$1:$user_prefixes
}

load_libraries() {
    local library
    for library in libffi zlib spirv-headers; do
        load_module $library $library
    done
}

# install_as_user CMAKE_OPTION... installs in $home/prefix, from a build that is then removed.
install_as_user() {
    quietly as_user cmake -G Ninja -B build -DCMAKE_INSTALL_PREFIX="$home/prefix" \
        -DCMAKE_FIND_USE_CMAKE_SYSTEM_PATH=OFF -DOFFZE_BUILD_TESTS=OFF "$@"
    quietly as_user cmake --build build --target install
    rm -rf "$home/offze/build"
}
