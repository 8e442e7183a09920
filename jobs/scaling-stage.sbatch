#!/usr/bin/env bash
# usage: scaling-stage.sbatch JOBS reduce|table DIRECTORY TRACE... -- [REDUCE OPTION...]
#
# The two stages of a scaling study, which scaling.sh submits.

#SBATCH --job-name=shardprof-scaling
#SBATCH --time=30

# shellcheck source=jobs/common.sh
source "$1/common.sh" || exit

find_program
stage=$2
directory=$3
split_arguments "${@:4}"

# Numbered, because the traces of a study often have one name in different directories.
results=()
for trace in "${BEFORE[@]}"; do
    name=${trace##*/}
    name=${name%.gz}
    results+=("$directory/$((${#results[@]} + 1))-${name%.prv}.h5")
done

if [[ $stage == reduce ]]; then
    index=$((SLURM_ARRAY_TASK_ID - 1))
    reduce "${AFTER[@]}" -o "${results[index]}" -- "${BEFORE[index]}"
else
    "$SHARDPROF" scaling "${results[@]}" -o "$directory/scaling.txt"
    "$SHARDPROF" scaling "${results[@]}" --to csv -o "$directory/scaling.csv"
    cat -- "$directory/scaling.txt"
    "$SHARDPROF" report "${results[@]}" -o "$directory/report.html"
fi
