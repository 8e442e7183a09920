/* `shardprof scaling --by site|function`, in each form of --to. */
#ifndef SHARDPROF_VIEWS_SCALING_CODE_LOSSES_OUTPUT_H
#define SHARDPROF_VIEWS_SCALING_CODE_LOSSES_OUTPUT_H

#include "views/scaling/code_losses.h"
#include "views/scaling/scaling_output.h"

void code_losses_write(const struct code_losses *losses, enum scaling_format format, FILE *stream);

#endif
