#!/usr/bin/env bash
# usage: sbatch [SBATCH OPTION...] regression.sbatch BASELINE.h5 NEW.h5 INPUT...
#               [REDUCE OPTION...] [-- COMPARE OPTION...]
#
# Reduces the inputs to NEW.h5 and compares that with the baseline, in the job's log. The job fails
# with status 3 if there is a regression.

#SBATCH --job-name=shardprof-regression
#SBATCH --time=30

# sbatch runs a copy of this script, but remembers the command that it was given.
script=$0
if [[ $script == */slurm_script ]]; then
    script=$(squeue --noheader --jobs="$SLURM_JOB_ID" --format=%o)
    script=${script%%regression.sbatch*}regression.sbatch
    [[ $script == /* ]] || script=$SLURM_SUBMIT_DIR/$script
fi
# shellcheck source=jobs/common.sh
source "${SHARDPROF_JOBS:-$(dirname -- "$(readlink -f -- "$script")")}/common.sh" || {
    echo "shardprof: name the directory of the job scripts in SHARDPROF_JOBS" >&2
    exit 1
}

check_arguments 3 "$@"
find_program
baseline=$1
result=$2
split_arguments "${@:3}"

check_readable "$baseline"
[[ ! $result -ef $baseline ]] || fail "$result: the new result would replace the baseline"

reduce "${BEFORE[@]}" -o "$result"
"$SHARDPROF" compare "${AFTER[@]}" -- "$baseline" "$result"
