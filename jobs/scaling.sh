#!/usr/bin/env bash
# usage: scaling.sh [--SBATCH-OPTION=VALUE...] DIRECTORY TRACE... [-- REDUCE OPTION...]
#
# Submits a scaling study: a job array with one reduction for each trace, and a job that waits for
# it and writes scaling.txt, scaling.csv and report.html. They and the results go to DIRECTORY.
# Prints the id of the last job. Run this script itself; it calls sbatch.

# shellcheck source=jobs/common.sh
source "$(dirname -- "$(readlink -f -- "$0")")/common.sh" || exit

check_arguments 2 "$@"
options=()
while [[ ${1:-} == --?* ]]; do
    options+=("$1")
    shift
done
split_arguments "$@"
[[ ${#BEFORE[@]} -ge 2 && $1 != -* ]] || usage 2
directory=$1
traces=("${BEFORE[@]:1}")

find_program
check_readable "${traces[@]}"
mkdir -p -- "$directory"

# submit STAGE SBATCH_OPTION... prints the job's id, without the cluster's name.
submit() {
    sbatch "${options[@]}" "${@:2}" --parsable --chdir="$PWD" \
        "$JOBS/scaling-stage.sbatch" "$JOBS" "$1" "$directory" "${traces[@]}" -- "${AFTER[@]}" |
        cut -d';' -f1
}

array=$(submit reduce --array="1-${#traces[@]}")
# Without --kill-on-invalid-dep, the job would wait for ever after a failed reduction.
table=$(submit table --nodes=1 --ntasks=1 --ntasks-per-node=1 --dependency="afterok:$array" \
    --kill-on-invalid-dep=yes) || {
    scancel "$array"
    exit 1
}

printf 'Job array %s reduces the traces, and job %s then writes %s/report.html\n' \
    "$array" "$table" "$directory" >&2
printf '%s\n' "$table"
