/* A command string as words: commands, and values that may be in double quotes. */
#ifndef WEIR_ADAPTER_WORDS_H
#define WEIR_ADAPTER_WORDS_H

#include <weir/buffer.h>

/* Each passes over white space first. A command is a dash and a letter, outside quotes. */
bool weir_words_at_end(weir_span *rest);
bool weir_words_at_command(weir_span *rest);

/* Takes the next word into the buffer, without its quotes, in place of what was there. */
bool weir_words_take(weir_span *rest, weir_buffer *word, weir_error *error);

#endif
