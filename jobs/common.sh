# shellcheck shell=bash
# What the Slurm job scripts share: site settings, the program and its launcher. Source it.

JOBS=$(CDPATH='' cd -- "$(dirname -- "${BASH_SOURCE[0]}")" && pwd -P)

fail() {
    printf 'shardprof: %s\n' "$*" >&2
    exit 1
}

# Prints the comment at the top of the running script, and exits with the given status.
usage() {
    sed -n -E '2,/^$/s/^# ?//p' "$0" >&"$(($1 == 0 ? 1 : 2))"
    exit "$1"
}

# check_arguments LEAST_COUNT ARGUMENT...
check_arguments() {
    [[ ${2:-} != -h && ${2:-} != --help ]] || usage 0
    (($# > $1)) || usage 2
}

# A mistyped name should not cost a wait in the queue, or a whole reduction.
check_readable() {
    local path

    for path; do
        [[ -f $path && -r $path ]] || fail "$path: not a file that can be read"
    done
}

# Sets BEFORE and AFTER to the arguments on either side of the first --.
# shellcheck disable=SC2034 # read by the scripts that source this one
split_arguments() {
    BEFORE=()
    while (($# > 0)) && [[ $1 != -- ]]; do
        BEFORE+=("$1")
        shift
    done
    AFTER=("${@:2}")
}

# Sets SHARDPROF to the program of this checkout or installation, or else to the one on the PATH.
find_program() {
    local candidate

    for candidate in "$JOBS/../build/bin/shardprof" "$JOBS/../../../bin/shardprof"; do
        if [[ -z ${SHARDPROF:-} && -x $candidate ]]; then
            SHARDPROF=$candidate
        fi
    done
    SHARDPROF=${SHARDPROF:-shardprof}
    command -v -- "$SHARDPROF" >/dev/null ||
        fail "cannot find the program $SHARDPROF: build it, or name it in SHARDPROF"
}

# Sets LAUNCHER. Outside a job it is empty, and there is one worker.
choose_launcher() {
    if [[ -n ${SHARDPROF_LAUNCHER:-} ]]; then
        read -ra LAUNCHER <<<"$SHARDPROF_LAUNCHER"
    elif [[ -z ${SLURM_JOB_ID:-} ]]; then
        LAUNCHER=()
    elif [[ $(srun --mpi=list 2>&1) == *pmix* ]]; then
        LAUNCHER=(srun --mpi=pmix)
    else
        # Without a count, mpirun fills the slots that Slurm gave each node.
        LAUNCHER=(mpirun ${SLURM_NTASKS:+-n "$SLURM_NTASKS"})
    fi

    # Under sbatch --export=NONE, srun would drop the modules that the site file loaded.
    export SLURM_EXPORT_ENV=ALL
    # A worker that runs out of memory cannot tell the others, who would wait for it.
    export SLURM_KILL_BAD_EXIT=1
}

# Open MPI 4 keeps one directory for all of a user's jobs on a node. A job that ends removes it, and
# one that is starting just then fails. So each script gives Open MPI a directory of its own.
isolate_open_mpi() {
    OPEN_MPI_DIRECTORY=$(mktemp -d "${OMPI_MCA_orte_tmpdir_base:-${TMPDIR:-/tmp}}/shardprof.XXXXXX")
    trap 'rm -rf -- "$OPEN_MPI_DIRECTORY"' EXIT
    export OMPI_MCA_orte_tmpdir_base=$OPEN_MPI_DIRECTORY
}

# interrupt STATUS. Of all signals, SIGUSR1 is the one that both srun and mpirun hand on at once.
interrupt() {
    local launcher

    trap '' INT TERM USR1
    for launcher in $(jobs -p); do
        kill -USR1 "$launcher" 2>/dev/null || true
    done
    wait
    exit "$1"
}

# reduce ARGUMENT... runs shardprof reduce on all the tasks of the job.
reduce() {
    local command=("$SHARDPROF" reduce)

    choose_launcher
    isolate_open_mpi
    [[ -z ${SHARDPROF_SCRATCH:-} ]] || command+=(--scratch "$SHARDPROF_SCRATCH")

    # In the background, because bash runs no trap while it waits for a command in the foreground.
    trap 'interrupt $((128 + $(kill -l INT)))' INT
    trap 'interrupt $((128 + $(kill -l TERM)))' TERM
    trap 'interrupt $((128 + $(kill -l USR1)))' USR1
    "${LAUNCHER[@]}" "${command[@]}" "$@" &
    wait "$!"
    trap - INT TERM USR1
}

# The site file is read before the shell turns strict, which few module systems survive.
if [[ -n ${SHARDPROF_SITE:-} || -e $JOBS/site.sh ]]; then
    SHARDPROF_SITE=${SHARDPROF_SITE:-$JOBS/site.sh}
    [[ -r $SHARDPROF_SITE ]] || fail "$SHARDPROF_SITE: cannot read the site file"
    # shellcheck source=jobs/site.example.sh
    source "$(readlink -f -- "$SHARDPROF_SITE")"
fi
set -eo pipefail
