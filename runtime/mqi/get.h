/* Getting a message, for MQGET and for callbacks. */
#ifndef WEIR_MQI_GET_H
#define WEIR_MQI_GET_H

#include "mqi/object.h"

typedef struct mqi_delivery {
    weir_blob *data; /* the part that fits; the caller releases it */
    MQLONG length;   /* of the whole */
} mqi_delivery;

mqi_status mqi_check_get(const mqi_connection *connection, const mqi_object *object, const MQMD *md,
                         const MQGMO *gmo);

/* How long the options say to wait: milliseconds, or WEIR_FOREVER. */
int64_t mqi_wait_interval(const MQGMO *gmo);

/* For a checked MQMD and MQGMO, which it fills in. Of the options, the caller sets how to wait and
 * the buffer's length. */
mqi_status mqi_get(mqi_connection *connection, mqi_object *object, MQMD *md, MQGMO *gmo,
                   weir_get_options *options, mqi_delivery *delivery);

#endif
