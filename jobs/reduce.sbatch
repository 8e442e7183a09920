#!/usr/bin/env bash
# usage: sbatch [SBATCH OPTION...] reduce.sbatch INPUT... -o OUTPUT.h5 [REDUCE OPTION...]
#
# One reduction, with a worker for each task. Ask for tasks with --ntasks, or with --nodes and
# --ntasks-per-node: Slurm's default is one. `shardprof reduce --dry-run` suggests the resources.

#SBATCH --job-name=shardprof
#SBATCH --time=30

# sbatch runs a copy of this script, but remembers the command that it was given.
script=$0
if [[ $script == */slurm_script ]]; then
    script=$(squeue --noheader --jobs="$SLURM_JOB_ID" --format=%o)
    script=${script%%reduce.sbatch*}reduce.sbatch
    [[ $script == /* ]] || script=$SLURM_SUBMIT_DIR/$script
fi
# shellcheck source=jobs/common.sh
source "${SHARDPROF_JOBS:-$(dirname -- "$(readlink -f -- "$script")")}/common.sh" || {
    echo "shardprof: name the directory of the job scripts in SHARDPROF_JOBS" >&2
    exit 1
}

check_arguments 1 "$@"
find_program
reduce "$@"
