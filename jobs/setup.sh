# shellcheck shell=bash
# The set-up that jobs/quickstart.sh, tests/run.sh and .ci/run share. Source it; do not run it.
#
# A need is "DEBIAN PACKAGE|what it is|a command that succeeds if it is there". Needs are probed
# and not looked up in dpkg, so that whatever a cluster's modules provide counts.

ROOT=$(CDPATH='' cd -- "$(dirname -- "${BASH_SOURCE[0]}")/.." && pwd)
CORES=$(env -u OMP_NUM_THREADS -u OMP_THREAD_LIMIT nproc)

# shellcheck disable=SC2034 # read by the scripts that source this one
BUILD_NEEDS=(
    "build-essential|a C compiler and make|has_compiler"
    "cmake|CMake 3.20 or later|has_cmake"
    "pkg-config|pkg-config|has_command pkg-config"
    "libopenmpi-dev|MPI, with mpicc|has_command mpicc"
    "openmpi-bin|MPI, with mpirun|has_command mpirun"
    "libhdf5-dev|HDF5 1.10 or later|has_hdf5"
    "zlib1g-dev|zlib|has_library zlib zlib.h"
    "libexpat1-dev|expat|has_library expat expat.h"
    "libcjson-dev|cJSON|has_library libcjson cjson/cJSON.h"
    "libpcre2-dev|PCRE2|has_library libpcre2-8 pcre2.h"
)

# shellcheck disable=SC2034
TEST_NEEDS=(
    "libcmocka-dev|cmocka|has_library cmocka cmocka.h"
    "python3-h5py|Python 3 with h5py|python_with h5py"
    "python3-pandas|Python 3 with h5py and pandas|python_with h5py,pandas"
    "hdf5-tools|h5dump|has_command h5dump"
    "graphviz|Graphviz|has_command dot"
)

say() {
    printf '==> %s\n' "$*" >&2
}

die() {
    printf '%s: %s\n' "${0##*/}" "$*" >&2
    exit 1
}

has_command() {
    command -v "$1" >/dev/null
}

has_package() {
    [[ $(dpkg-query --show --showformat='${db:Status-Status}' "$1" 2>/dev/null) == installed ]]
}

has_compiler() {
    local compiler=${CC:-cc}

    has_command "${compiler%% *}" && has_command make
}

has_cmake() {
    [[ $(cmake --version) =~ ([0-9]+)\.([0-9]+) ]] &&
        ((BASH_REMATCH[1] * 1000 + BASH_REMATCH[2] >= 3020))
}

# has_library PKG_CONFIG_NAME HEADER
has_library() {
    local prefix prefixes

    pkg-config --exists "$1" && return
    IFS=: read -ra prefixes <<<"${CMAKE_PREFIX_PATH:-}:/usr/local:/usr"
    for prefix in "${prefixes[@]}"; do
        [[ -n $prefix && -e $prefix/include/$2 ]] && return
    done
    return 1
}

has_hdf5() {
    has_library hdf5 hdf5.h || has_command h5cc || has_command h5pcc ||
        [[ -e ${HDF5_ROOT:-/usr}/include/hdf5.h ]]
}

# python_with MODULE[,MODULE...] prints the first python3 on the PATH that has them.
python_with() {
    local python

    while IFS= read -r python; do
        if "$python" -c "import $1" </dev/null 2>/dev/null; then
            printf '%s\n' "$python"
            return
        fi
    done < <(type -aP python3)
    return 1
}

# Asks for a password only where one is likely to help: a cluster reports every refused sudo.
may_install() {
    has_command apt-get || return
    ((EUID == 0)) && return
    has_command sudo || return
    if [[ -t 0 && " $(id -nG) " =~ \ (sudo|admin|wheel)\  ]]; then
        return
    fi
    sudo -n true 2>/dev/null
}

apt_get() {
    local command=(env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=120)

    ((EUID == 0)) || command=(sudo "${command[@]}")
    "${command[@]}" "$@"
}

install_packages() {
    local optional packages=("$@")

    say "Installing $*"
    apt_get update || say "Some package lists could not be updated; using those at hand"
    # These only make gzip faster and add OTF2, so a system without them is no failure.
    for optional in libisal-dev libotf2-trace-dev; do
        if apt-cache show "$optional" >/dev/null 2>&1; then
            packages+=("$optional")
        fi
    done
    apt_get install --yes --no-install-recommends "${packages[@]}" ||
        die "apt-get could not install $*"
}

# Prints those of the needs that are not met.
unmet() {
    local need probe

    for need; do
        read -ra probe <<<"${need##*|}"
        "${probe[@]}" >/dev/null 2>&1 || printf '%s\n' "$need"
    done
}

refuse_without() {
    local need package description

    printf '%s: these are missing:\n' "${0##*/}" >&2
    for need; do
        IFS='|' read -r package description _ <<<"$need"
        printf '  %-32s (Debian and Ubuntu: %s)\n' "$description" "$package" >&2
    done
    printf 'Load their modules or add them to CMAKE_PREFIX_PATH, or have an administrator run\n' >&2
    printf '  apt-get install %s\n' "${*%%|*}" >&2
    exit 1
}

# provide NEED... installs what is missing if it may, and otherwise lists it and exits.
provide() {
    local missing

    mapfile -t missing < <(unmet "$@")
    if ((${#missing[@]} > 0)) && may_install; then
        install_packages "${missing[@]%%|*}"
        mapfile -t missing < <(unmet "${missing[@]}")
    fi
    ((${#missing[@]} == 0)) || refuse_without "${missing[@]}"
}

# build DIRECTORY [CMAKE OPTION...]
build() {
    local directory=$1
    shift

    say "Building in $directory"
    cmake -S "$ROOT" -B "$directory" --log-level=NOTICE -DCMAKE_RULE_MESSAGES=OFF "$@" >&2
    cmake --build "$directory" --parallel "$CORES" >&2
}

# run_tests DIRECTORY [CTEST OPTION...]. CTest names only the file of a skipped test, and no reason.
run_tests() {
    ctest --test-dir "$1" --parallel "$CORES" --output-on-failure --no-tests=error "${@:2}"
    grep -asE '^(Skipped |\[  SKIPPED \] )' "$1/Testing/Temporary/LastTest.log" | sort -u || true
}
