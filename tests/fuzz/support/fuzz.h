/* What every fuzz target has: a way to take its input apart, and to state what must hold. */
#ifndef WEIR_FUZZ_H
#define WEIR_FUZZ_H

#include <weir/arena.h>
#include <weir/text.h>

/* Each target defines this. */
void fuzz(weir_span input);

/* Both are cleared before each input. */
extern weir_error error;
extern weir_arena scratch;

/* Takes a byte off the front, as a number below `count`. In a seed, '0' is the first choice. */
size_t take_choice(weir_span *input, size_t count);

#define take_one_of(input, choices) ((choices)[take_choice((input), WEIR_COUNT(choices))])

/* Takes all before the next '~' off the front, and the '~'. */
weir_span take_part(weir_span *input);

/* Frees the buffer, and gives a terminated copy that is in `scratch`. */
weir_span keep(weir_buffer *buffer);

_Noreturn void fail_at(const char *file, int line, const char *claim);
void require_same_at(const char *file, int line, weir_span actual, weir_span expected);
void require_cause_at(const char *file, int line);

#define require(claim) ((claim) ? (void)0 : fail_at(__FILE__, __LINE__, #claim))
#define require_same(actual, expected) require_same_at(__FILE__, __LINE__, (actual), (expected))

/* After a refusal: `error` has a code and a text that a person can read, and does not blame the
 * machine. It is then cleared, so that it cannot stand in for the next one. */
#define require_cause() require_cause_at(__FILE__, __LINE__)

#endif
