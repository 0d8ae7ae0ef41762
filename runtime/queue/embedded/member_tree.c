#include "queue/embedded/member_tree.h"

#include <search.h>

static int compare_numbers(int64_t a, int64_t b) {
    return (a > b) - (a < b);
}

static int compare_members(const void *left, const void *right) {
    const group_member *a = left;
    const group_member *b = right;
    return a->position != b->position ? compare_numbers(a->position, b->position)
                                      : compare_numbers(entry_id(a->entry), entry_id(b->entry));
}

static void keep_member(void *member) {
    (void)member;
}

void member_tree_free(message_group *group) {
    tdestroy(group->tree, keep_member);
    group->tree = NULL;
}

static bool insert(group_member *member) {
    if (!tsearch(member, &member->group->tree, compare_members)) {
        member_tree_free(member->group);
    }
    return member->group->tree != NULL;
}

bool member_tree_ensure(message_group *group) {
    group_member *member = group->tree ? NULL : group->members;
    while (member && insert(member)) {
        member = member->next;
    }
    return group->tree != NULL;
}

void member_tree_add(group_member *member) {
    if (member->group->tree) {
        insert(member);
    }
}

void member_tree_remove(const group_member *member) {
    if (member->group->tree) {
        tdelete(member, &member->group->tree, compare_members);
    }
}

typedef struct probe {
    group_position position;
    group_member **found;
} probe;

/* It equals nothing, so tfind() goes down to a leaf. Its last turn to the left is the answer. */
static int steer(const void *key, const void *node) {
    const probe *wanted = key;
    group_member *member = (group_member *)node;
    if (member->position < wanted->position) {
        return 1;
    }
    *wanted->found = member;
    return -1;
}

group_member *member_tree_seek(const message_group *group, group_position position) {
    group_member *found = NULL;
    tfind(&(probe){position, &found}, &group->tree, steer);
    return found;
}
