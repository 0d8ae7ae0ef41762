/* The children and attributes of a wide parent by name. A workspace keeps as many such indexes as
 * its live nodes could need, and drops the oldest beyond that.
 *
 * An index belongs to a stamp, which a parent renews whenever either list changes. So
 * versions that see the same lists share an index, and none can use a stale one. An index follows
 * a fork's edits, and goes back when the fork ends. */
#ifndef WEIR_MESSAGE_SIBLING_INDEX_H
#define WEIR_MESSAGE_SIBLING_INDEX_H

#include "message/selector.h"
#include "message/version.h"

typedef struct sibling_index sibling_index;

/* The children of one local name, or the attributes, for which only `first` is kept. */
typedef struct namesakes {
    node_id first; /* 0 once all are removed */
    node_id last;
    uint32_t count;
    bool is_mixed;  /* they may be in more than one namespace */
    node_id cursor; /* what the last search by position found, or 0 */
    bool cursor_is_qualified;
    size_t cursor_position;
} namesakes;

/* The namesakes in order, for positions that are asked for in no order. Any edit outdates it. */
typedef struct position_table {
    uint32_t stamp; /* of the parent, when the rest was noted */
    size_t steps;   /* that searches have taken without the ids */
    bool is_qualified;
    weir_buffer ids;
} position_table;

/* Emptied, if it was outdated. */
position_table *weir_index_positions(const sibling_index *index, namesakes *group);

/* At least as many as the children and attributes that it holds. */
size_t weir_index_width(const sibling_index *index);

/* Counts a new one of the group, and makes it the first if there is none. */
void weir_index_join(const weir_message *message, namesakes *group, node_id id);

/* Each gives NULL for none, and if memory runs out. */
sibling_index *weir_index_find(weir_workspace *workspace, const tree_node *parent);
sibling_index *weir_index_build(weir_message *message, const tree_node *parent);
namesakes *weir_index_namesakes(const sibling_index *index, const name_selector *selector);

/* Renews the parent's stamp for a change to the namesakes of a child. If it has an index, the
 * caller must bring the result up to date. */
namesakes *weir_index_restamp(weir_message *message, tree_node *parent, const tree_node *child);

/* Undoes what a fork changed. The end of a whole message frees every index. */
void weir_index_end_version(weir_message *message);

#endif
