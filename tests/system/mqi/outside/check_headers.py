"""All that our headers declare is as IBM's declare it. Those come with the package `ibmmq`.

One program, made from our headers, prints every fact. It is compiled against each set.
"""

import os
import pathlib
import re

import pytest

from mqi_library import MQM, output_of

THEIRS = pathlib.Path(os.environ["NODE_PATH"]) / "ibmmq/src"
INCLUDES = "#include <cmqc.h>\n#include <cmqxc.h>\n"

PROGRAM = INCLUDES + r"""
#include <stddef.h>
#include <stdio.h>

static void bytes(const char *name, const void *start, size_t size) {
    printf("%%s ", name);
    for (size_t i = 0; i < size; i++) printf("%%02x", ((const unsigned char *)start)[i]);
    printf("\n");
}

#define VALUES(type, name) \
    { static const type values[] = {name}; bytes(#name, values, sizeof values); }
#define DEFAULTS(type, name) \
    { static const type value = {name}; bytes(#name, &value, sizeof value); }
#define FIELD(type, name) \
    printf(#type "." #name " %%zu %%zu\n", offsetof(type, name), sizeof ((type *)0)->name);
#define TYPE(type) printf(#type " %%zu %%zu\n", sizeof(type), _Alignof(type));
#define WILDCARD(name) { MQCHARV v = {name}; bytes(#name, v.VSPtr, v.VSLength); }

int main(void) {
%s
}
"""


@pytest.fixture
def ours(tmp_path):
    """Our headers after preprocessing, with their macros."""
    (tmp_path / "ours.c").write_text(INCLUDES)
    return output_of("cc", "-E", "-P", "-dD", f"-I{MQM}/inc", tmp_path / "ours.c")


def fact_of_macro(name, value):
    if name.startswith("MQPROP_INQUIRE_"):
        return f"WILDCARD({name})"
    if name.endswith("_DEFAULT") and "," in value or value.startswith("WEIR_"):
        return f"DEFAULTS({name.split('_')[0]}, {name})"
    is_text = value.startswith(("'", '"'))
    return f"VALUES({'char' if is_text else 'long'}, {name})"


def facts(ours):
    for name, value in re.findall(r"#define (MQ\w*_\w+) +(\S.*)", ours):
        yield fact_of_macro(name, value)
    code = re.sub(r"#.*", "", ours)
    for name in re.findall(r"typedef [\w ]+ (MQ\w+)[,\[]", code):
        yield f"TYPE({name})"
    for structure, body in re.findall(r"struct tag(\w+) {(.*?)}", code, re.DOTALL):
        for field in re.findall(r"(\w+)(?:\[\d+\])?;", body):
            yield f"FIELD({structure}, {field})"


def test_constants_layouts_and_defaults_agree(tmp_path, ours):
    lines = list(facts(ours))
    assert {"VALUES(long, MQGMO_WAIT)", "VALUES(char, MQFMT_STRING)", "TYPE(MQCD)",
            "FIELD(MQMD, GroupId)", "DEFAULTS(MQCD, MQCD_CLIENT_CONN_DEFAULT)"} <= set(lines)
    source = tmp_path / "facts.c"
    source.write_text(PROGRAM % "\n".join(lines))

    def printed(*folders):
        output_of("cc", *(f"-I{folder}" for folder in folders), source, "-o", tmp_path / "facts")
        return output_of(tmp_path / "facts").splitlines()

    assert printed(MQM / "inc") == printed(THEIRS / "unix", THEIRS)


def test_verbs_and_scalar_types_agree(tmp_path, ours):
    """C lets a declaration be repeated only with the same type."""
    code = re.sub(r"#.*", "", ours)
    verbs = re.findall(r"\bvoid MQ[A-Z0-9]+ ?\(.*?\);", code, re.DOTALL)
    types = re.findall(r"typedef [\w ]+ MQ\w+(?=[,\[])(?:\[\d+\])?", code)
    assert len(verbs) == 25 and "typedef int MQLONG" in types
    (tmp_path / "both.c").write_text(INCLUDES + ";\n".join(types + verbs))
    output_of("cc", "-fsyntax-only", f"-I{THEIRS}/unix", f"-I{THEIRS}", tmp_path / "both.c")
