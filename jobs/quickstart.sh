#!/usr/bin/env bash
set -euo pipefail

usage() {
    cat <<END
usage: $0 [INPUT]

Installs what is missing, builds build/bin/shardprof, reduces INPUT under mpirun and shows the
result, which is kept in build/. INPUT is a trace or a profile; the default is an example trace.
END
}

# shellcheck source=jobs/setup.sh
source "$(dirname -- "$(readlink -f -- "$0")")/setup.sh"

if [[ ${1:-} == -h || ${1:-} == --help ]]; then
    usage
    exit 0
elif (($# > 1)) || [[ ${1:-} == -* ]]; then
    usage >&2
    exit 2
fi

input=${1:-$ROOT/tests/data/traces/stencil_4x2.prv}
[[ -e ${input#@} ]] || die "$input: no such file or directory"
name=$(basename -- "$(readlink -f -- "${input#@}")")
name=${name%.gz}
output=$ROOT/build/${name%.prv}.h5
program=$ROOT/build/bin/shardprof
workers=$((CORES < 2 ? 2 : CORES > 8 ? 8 : CORES))

provide "${BUILD_NEEDS[@]}"
build "$ROOT/build" -DBUILD_TESTING=OFF

# Open MPI refuses root and more workers than cores, and a container forbids its single-copy
# transfers. The second line is for Open MPI 4 and the third for 5; other MPIs ignore them all.
export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
export OMPI_MCA_rmaps_base_oversubscribe=1 OMPI_MCA_btl_vader_single_copy_mechanism=none
export PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe
# shardprof says what went wrong, so mpirun need not add its own paragraphs.
export OMPI_MCA_orte_execute_quiet=1
# Open MPI 4 fails if another job, as it ends, removes the directory that they would share.
OMPI_MCA_orte_tmpdir_base=$(mktemp -d)
export OMPI_MCA_orte_tmpdir_base
trap 'rm -rf -- "$OMPI_MCA_orte_tmpdir_base"' EXIT

step() {
    say "$(printf '%q ' "$@")"
    "$@" </dev/null
}

step mpirun -n "$workers" "$program" reduce "$input" -o "$output"
step "$program" show "$output"
