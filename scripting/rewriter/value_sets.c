#include "rewriter/value_sets.h"

void list_add(value_list *list, size_t position, value_set value) {
    value_set *place = &list->at[list_place(position)];
    *place = values_join(*place, value);
}

void list_add_all(value_list *list, size_t position, const value_list *added) {
    for (size_t i = 0; i < LIST_LENGTH; i++) {
        list_add(list, position + i, added->at[i]);
    }
}

value_list list_of(value_set first, value_set others) {
    value_list list = {{first}};
    for (size_t i = 1; i < LIST_LENGTH; i++) {
        list.at[i] = others;
    }
    return list;
}

value_set list_from(const value_list *list, size_t position) {
    value_set all = {0};
    for (size_t i = list_place(position); i < LIST_LENGTH; i++) {
        all = values_join(all, list->at[i]);
    }
    return all;
}
