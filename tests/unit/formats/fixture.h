/* An envelope under test, and MQRFH2 headers that are made without the code under test. */
#ifndef WEIR_TEST_FORMATS_FIXTURE_H
#define WEIR_TEST_FORMATS_FIXTURE_H

#include "support/test.h"

#include <weir/envelope.h>

enum {
    LITTLE = 546,
    BIG = 273,
};

extern weir_envelope envelope;
extern weir_buffer made; /* where headers are added */

typedef struct header_plan {
    weir_charset own; /* of the fixed part */
    weir_charset next;
    const char *format;
    int32_t folder_ccsid;
    const char *folders[4];
} header_plan;

void use_formats_fixture(TCase *tests);

void load(weir_span body, const char *format, weir_charset charset);
void add_header(header_plan plan);
void add_text(const char *text, weir_charset charset);

/* Makes what has been added the body, of Format MQHRF2. */
void load_made(weir_charset charset);

void assert_body(weir_span expected);
void assert_label(const char *format, int32_t ccsid, int32_t encoding);

/* Each property as name=value/type, with spaces between them. It lasts until the next call. */
const char *properties(void);

#endif
