#include "views/formats/swift/build.h"
#include "views/formats/swift/swift.h"

const struct format_hooks swift_hooks = {
    .format = SWIFT_FORMAT,
    .print_sections = swift_print_sections,
    .compare_instead = swift_compare,
    .compare_to_baseline = swift_compare_to_baseline,
    .report = swift_report,
};
