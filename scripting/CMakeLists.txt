weir_component(weir_scripting
    SOURCES language.c
            rewriter/builtins.c rewriter/calls.c rewriter/edits.c rewriter/expressions.c
            rewriter/formulas.c rewriter/kinds.c rewriter/origins.c rewriter/rewriter.c
            rewriter/statements.c rewriter/tokens.c rewriter/value_sets.c
            compiler/bytecode.c compiler/facts.c compiler/modules.c compiler/names.c
            compiler/program.c
            machine/blocks.c machine/boxes.c machine/budget.c machine/failures.c machine/helpers.c
            machine/interpreter.c machine/watchdog.c
            numbers/arithmetic.c numbers/comparison.c numbers/decimal.c
            tree/access.c tree/field_order.c tree/formulas.c tree/methods.c tree/nodes.c
            tree/paths.c tree/values.c tree/writing.c
            library/basics.c library/context.c library/dates.c library/format.c library/globals.c
            library/libraries.c library/math.c library/pattern.c library/searches.c
            library/sql.c library/string.c library/table.c library/weir.c
            nodes/call.c nodes/descriptor.c nodes/input.c nodes/load.c
    USES weir_engine weir_queue weir_message weir_envelope weir_base
    LIBRARIES PkgConfig::lua ${DECIMAL_LIBRARY} Threads::Threads m)

# The decimal library is static, and its names are not Weir's to export.
get_filename_component(decimal_archive ${DECIMAL_LIBRARY} NAME)
target_link_options(weir PRIVATE LINKER:--exclude-libs,${decimal_archive})
