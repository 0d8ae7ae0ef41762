/* Rows on their way from a statement. All but bytes are fetched as text, which keeps every digit,
 * and then take their column's type if they fit it: in SQLite any column can hold anything. */
#include "database/odbc/faults.h"
#include "database/odbc/statement.h"

#include <ctype.h>
#include <inttypes.h>
#include <weir/text.h>

enum {
    NAME_SIZE = 1024,
    FIRST_PIECE = 256, /* drivers may clear all the room that they are given */
    DATE_LENGTH = sizeof "2026-03-14" - 1,
};

/* ---- Columns ---- */

static bool attribute_starts(const statement *self, SQLUSMALLINT number, SQLUSMALLINT attribute,
                             const char *start) {
    char text[NAME_SIZE] = "";
    SQLSMALLINT length;
    SQLColAttribute(self->handle, number, attribute, text, sizeof text, &length, NULL);
    return strncasecmp(text, start, strlen(start)) == 0 && text[0] != '\0';
}

static column_kind kind_of(const dialect *own, const statement *self, SQLUSMALLINT number,
                           SQLSMALLINT type) {
    switch (type) {
    case SQL_BIT:
        return COLUMN_BOOLEAN;
    case SQL_TINYINT:
    case SQL_SMALLINT:
    case SQL_INTEGER:
    case SQL_BIGINT:
        return COLUMN_INTEGER;
    case SQL_DECIMAL:
    case SQL_NUMERIC:
    case SQL_REAL:
    case SQL_FLOAT:
    case SQL_DOUBLE:
        return COLUMN_NUMBER;
    case SQL_GUID:
        return COLUMN_UUID;
    case SQL_TYPE_TIMESTAMP:
        if (own->drops_zone && attribute_starts(self, number, SQL_DESC_TYPE_NAME, "timestamptz")) {
            return COLUMN_UTC_TIMESTAMP;
        }
        return own->is_embedded ? COLUMN_TEXT : COLUMN_TIMESTAMP;
    default:
        if (own->is_embedded && attribute_starts(self, number, SQL_DESC_TYPE_NAME, "decimal")) {
            return COLUMN_NUMBER;
        }
        return is_binary_type(type) ? COLUMN_BYTES : COLUMN_TEXT;
    }
}

static bool name_column(odbc_session *session, statement *self, size_t index, weir_span name) {
    for (size_t earlier = 0; earlier < index; earlier++) {
        if (weir_span_equal(self->column_names[earlier], name)) {
            return weir_fail(&session->error, WEIR_ERROR_INVALID,
                             "two columns are named '%s'; rename one with AS", name.data);
        }
    }
    self->column_names[index] = (weir_span){weir_arena_copy(&self->arena, name), name.length};
    return self->column_names[index].data || weir_fail_memory(&session->error);
}

static bool describe_column(odbc_session *session, statement *self, size_t index) {
    SQLUSMALLINT number = (SQLUSMALLINT)(index + 1);
    char name[NAME_SIZE] = "";
    SQLSMALLINT length;
    SQLSMALLINT type;
    if (!check_statement(session, self->handle,
                         SQLDescribeCol(self->handle, number, (SQLCHAR *)name, sizeof name, &length,
                                        &type, NULL, NULL, NULL))) {
        return false;
    }
    self->column_kinds[index] = kind_of(session->dialect, self, number, type);
    /* SQLite's driver guesses a computed column's type from the first row that it ever gives. */
    self->is_for_one_run |= session->dialect->is_embedded &&
                            (session->sql.has_wildcard ||
                             !attribute_starts(self, number, SQL_DESC_BASE_TABLE_NAME, ""));
    return name_column(session, self, index, weir_span_of(name));
}

static bool describe(odbc_session *session, statement *self) {
    SQLSMALLINT count;
    if (!check_statement(session, self->handle, SQLNumResultCols(self->handle, &count))) {
        return false;
    }
    if (count == 0) {
        return !session->sql.has_returning || !session->dialect->is_embedded ||
               weir_fail(&session->error, WEIR_ERROR_INVALID,
                         "SQLite's driver drops the rows of RETURNING; follow the statement with "
                         "a SELECT");
    }
    self->column_count = (size_t)count;
    bool ok =
        (self->column_kinds =
             statement_allocate(session, self, (size_t)count * sizeof(column_kind))) &&
        (self->column_names = statement_allocate(session, self, (size_t)count * sizeof(weir_span)));
    for (size_t i = 0; ok && i < self->column_count; i++) {
        ok = describe_column(session, self, i);
    }
    return ok;
}

/* ---- Values ---- */

/* Rewrites a text to be as RFC 9562 or ISO 8601 spells it. */
static void respell(weir_buffer *text, column_kind kind) {
    if (kind == COLUMN_UUID) {
        for (size_t i = 0; i < text->length; i++) {
            text->data[i] = (char)tolower((unsigned char)text->data[i]);
        }
    } else if ((kind == COLUMN_TIMESTAMP || kind == COLUMN_UTC_TIMESTAMP) &&
               text->length > DATE_LENGTH && text->data[DATE_LENGTH] == ' ') {
        text->data[DATE_LENGTH] = 'T';
        weir_buffer_append_text(text, kind == COLUMN_UTC_TIMESTAMP ? "Z" : "");
    }
}

static weir_value typed_value(weir_span text, column_kind kind) {
    bool is_numeric = kind == COLUMN_BOOLEAN || kind == COLUMN_INTEGER || kind == COLUMN_NUMBER;
    if (!is_numeric || !weir_is_numeral(text)) {
        return kind == COLUMN_BYTES ? weir_bytes_value(text) : weir_text_or_bytes(text);
    }
    if (kind == COLUMN_BOOLEAN && (weir_span_is(text, "0") || weir_span_is(text, "1"))) {
        return weir_boolean_value(text.data[0] == '1');
    }
    int64_t integer;
    weir_error not_whole;
    return kind == COLUMN_INTEGER && weir_parse_integer(text, &integer, &not_whole)
               ? weir_integer_value(integer)
               : (weir_value){.kind = WEIR_VALUE_NUMBER, .span = text};
}

/* ---- Rows ---- */

typedef struct fetcher {
    odbc_session *session;
    const statement *source;
    size_t size_left;
} fetcher;

static bool take_size(fetcher *self, size_t size) {
    if (size > self->size_left) {
        return weir_fail(&self->session->error, WEIR_ERROR_LIMIT,
                         "the result is larger than its maxSize of %" PRId64 " bytes",
                         self->session->settings.max_size);
    }
    self->size_left -= size;
    return true;
}

/* Leaves the value in the session's scratch buffer. */
static bool fetch_pieces(fetcher *self, size_t index, bool *is_null) {
    odbc_session *session = self->session;
    SQLHSTMT handle = self->source->handle;
    bool is_text = self->source->column_kinds[index] != COLUMN_BYTES;
    weir_buffer *value = &session->scratch;
    weir_buffer_clear(value);
    for (size_t room = FIRST_PIECE;;) {
        char *end = weir_buffer_make_room(value, room + 1, &session->error);
        SQLLEN left = 0;
        if (!end || !check_statement(session, handle,
                                     SQLGetData(handle, (SQLUSMALLINT)(index + 1),
                                                is_text ? SQL_C_CHAR : SQL_C_BINARY, end,
                                                (SQLLEN)(room + is_text), &left))) {
            return false;
        }
        if ((*is_null = left == SQL_NULL_DATA)) {
            return true;
        }
        bool is_last = left != SQL_NO_TOTAL && (size_t)left <= room;
        size_t length = is_last ? (size_t)left : room;
        value->length += length;
        if (!take_size(self, length)) {
            return false;
        }
        if (is_last) {
            return true;
        }
        room = left == SQL_NO_TOTAL ? value->length : (size_t)left - room;
        room = room <= self->size_left ? room : self->size_left + 1;
    }
}

static bool fetch_cell(fetcher *self, size_t index) {
    odbc_session *session = self->session;
    weir_value value = {.kind = WEIR_VALUE_NULL};
    bool is_null;
    if (!take_size(self, sizeof value) || !fetch_pieces(self, index, &is_null)) {
        return false;
    }
    if (!is_null) {
        column_kind kind = self->source->column_kinds[index];
        respell(&session->scratch, kind);
        weir_span text = weir_buffer_span(&session->scratch);
        if (session->scratch.failed || !(text.data = weir_arena_copy(&session->arena, text))) {
            return weir_fail_memory(&session->error);
        }
        value = typed_value(text, kind);
    }
    weir_buffer_append(&session->result.cells, &value, sizeof value);
    return true;
}

static bool fetch_rows(odbc_session *session, const statement *executed) {
    sql_result *result = &session->result;
    fetcher self = {session, executed, (size_t)session->settings.max_size};
    SQLRETURN status;
    while (SQL_SUCCEEDED(status = SQLFetch(executed->handle))) {
        if (++result->count > session->settings.max_rows) {
            return weir_fail(&session->error, WEIR_ERROR_LIMIT,
                             "the result has more than its maxRows of %" PRId64 " rows",
                             session->settings.max_rows);
        }
        for (size_t i = 0; i < executed->column_count; i++) {
            if (!fetch_cell(&self, i)) {
                return false;
            }
        }
    }
    result->row_count = (size_t)result->count;
    return (status == SQL_NO_DATA || fail_statement(session, executed->handle)) &&
           weir_buffer_check(&result->cells, &session->error);
}

/* SQLite's driver gives no count for a statement that starts with WITH, and an old one for CREATE.
 */
static bool ask_for_changes(odbc_session *session) {
    SQLHSTMT handle = session->commands;
    SQLLEN length;
    bool ok =
        check_statement(session, handle,
                        SQLExecDirect(handle, (SQLCHAR *)"SELECT changes()", SQL_NTS)) &&
        check_statement(session, handle, SQLFetch(handle)) &&
        check_statement(session, handle,
                        SQLGetData(handle, 1, SQL_C_SBIGINT, &session->result.count, 0, &length));
    SQLFreeStmt(handle, SQL_CLOSE);
    return ok;
}

static bool count_changes(odbc_session *session, const statement *executed) {
    if (session->dialect->is_embedded) {
        return !session->sql.may_change_rows || ask_for_changes(session);
    }
    SQLLEN changed = 0;
    SQLRowCount(executed->handle, &changed);
    session->result.count = changed > 0 ? changed : 0;
    return true;
}

bool results_read(odbc_session *session, statement *executed) {
    if (!executed->has_run && !describe(session, executed)) {
        return false;
    }
    sql_result *result = &session->result;
    weir_buffer_clear(&result->cells);
    *result = (sql_result){
        .names = executed->column_names,
        .column_count = executed->column_count,
        .cells = result->cells,
    };
    return executed->column_count > 0 ? fetch_rows(session, executed)
                                      : count_changes(session, executed);
}
