#include "message/domain.h"

const weir_domain weir_free_domain = {.id = DOMAIN_FREE, .has_markup = true};

const weir_domain *const weir_domains[DOMAIN_COUNT] = {
    [DOMAIN_FREE] = &weir_free_domain,
    [DOMAIN_PROPERTIES] = &weir_properties_domain,
    [DOMAIN_XML] = &weir_xml_domain,
    [DOMAIN_BLOB] = &weir_blob_domain,
};

static const weir_domain *find(weir_span name, bool (*is)(weir_span, const char *)) {
    for (size_t id = FIRST_BODY_DOMAIN; id < DOMAIN_COUNT; id++) {
        const weir_domain *domain = weir_domains[id];
        if (is(name, domain->name) || (domain->alias && is(name, domain->alias))) {
            return domain;
        }
    }
    return NULL;
}

const weir_domain *weir_domain_named(weir_span name) {
    return find(name, weir_span_is);
}

void weir_suggest_domains(weir_suggestion *suggestion) {
    for (size_t id = FIRST_BODY_DOMAIN; id < DOMAIN_COUNT; id++) {
        weir_suggest(suggestion, weir_domains[id]->name);
    }
}

const weir_domain *weir_domain_find(weir_span name, weir_error *error) {
    const weir_domain *domain = find(name, weir_span_is_ignoring_case);
    if (domain) {
        return domain;
    }
    weir_buffer known = {0};
    for (size_t id = FIRST_BODY_DOMAIN; id < DOMAIN_COUNT; id++) {
        weir_buffer_format(&known, "%s%s", known.length > 0 ? ", " : "", weir_domains[id]->name);
    }
    weir_error_set(error, WEIR_ERROR_INVALID, "'%.*s' is not a domain; the domains are %s",
                   WEIR_SPAN_ARGS(name), weir_buffer_text(&known));
    weir_buffer_free(&known);
    return NULL;
}

const weir_domain *weir_domain_at(size_t index) {
    return index < DOMAIN_COUNT - FIRST_BODY_DOMAIN ? weir_domains[FIRST_BODY_DOMAIN + index]
                                                    : NULL;
}

const char *weir_domain_name(const weir_domain *domain) {
    return domain->name;
}
