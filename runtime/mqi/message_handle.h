/* Message handles, each a set of properties: MQCRTMH and MQDLTMH.
 *
 * They need nothing from the server, so they do not take their connection's turn. One made with
 * MQHC_UNASSOCIATED_HCONN can be used with any connection. */
#ifndef WEIR_MQI_MESSAGE_HANDLE_H
#define WEIR_MQI_MESSAGE_HANDLE_H

#include "mqi/status.h"

#include <uthash.h>
#include <weir/envelope.h>

typedef struct mqi_message {
    MQHMSG handle;
    MQHCONN owner;
    bool checks_names;
    weir_blob *properties; /* encoded, as an envelope has them */

    /* Offsets in `properties`: of the one last inquired, if they differ, and of what follows it. */
    size_t cursor;
    size_t after_cursor;
    UT_hash_handle hh;
} mqi_message;

/* Unless it fails, the caller alone may use the message until mqi_message_unlock(). */
mqi_status mqi_message_lock(MQHCONN hconn, MQHMSG handle, mqi_message **message);
void mqi_message_unlock(void);

bool mqi_message_handle_exists(MQHCONN hconn, MQHMSG handle);

/* Gives the handle a reference to the properties of a message that was got. */
void mqi_replace_properties(MQHCONN hconn, MQHMSG handle, weir_blob *properties);

/* A new reference to the properties of both handles; those of `newer` win. Either may be
 * MQHM_NONE. */
mqi_status mqi_merge_properties(MQHCONN hconn, MQHMSG older, MQHMSG newer, weir_blob **merged);

void mqi_delete_message_handles(MQHCONN owner);

#endif
