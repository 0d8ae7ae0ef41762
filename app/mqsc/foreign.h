/* The attributes of an IBM MQ queue that Weir lacks. */
#ifndef WEIR_APP_MQSC_FOREIGN_H
#define WEIR_APP_MQSC_FOREIGN_H

#include "mqsc/run.h"

bool mqsc_is_foreign(const char *keyword);

/* Says what comes of such an attribute, unless its value asks for nothing. */
void mqsc_report_foreign(mqsc_run *run, const char *queue, const mqsc_word *word);

#endif
