/* What `bake` and `info` say of a baked file: its meshlets, LODs and sizes. */
#ifndef WINNOW_CLI_BAKED_REPORT_H
#define WINNOW_CLI_BAKED_REPORT_H

#include <jansson.h>
#include <winnow/asset_file.h>

/* A new object. */
json_t *baked_report_json(const wn_asset *asset);

void print_baked_report(const wn_asset *asset);

#endif
