// The editors' tree-sitter grammar against the compiler's parser. They must accept the same texts, and give
// each declaration and expression the same kind and extent.
#include "lang/syntax/parser.h"

#include <fts.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <tree_sitter/api.h>

#include <cmocka.h>

const TSLanguage *tree_sitter_vfr_cave(void);

// Between spaces. A node that has no entry has no counterpart.
static const char *const counterparts[NODE_UNREAD] = {
    [NODE_NUMBER] = " number ",
    [NODE_TEXT] = " text ",
    [NODE_NAME] = " identifier ",
    [NODE_UNIT] = " measure ",
    [NODE_TUPLE] = " tuple ",
    [NODE_LIST] = " list ",
    [NODE_COMPREHENSION] = " comprehension ",
    [NODE_FOR_CLAUSE] = " for_clause ",
    [NODE_IF_CLAUSE] = " if_clause ",
    [NODE_UNARY] = " sign negation ",
    [NODE_BINARY] = " arithmetic range comparison logical ",
    [NODE_MEMBER] = " member ",
    [NODE_INDEX] = " index ",
    [NODE_CALL] = " call ",
    [NODE_IF] = " if_expression ",
    [NODE_BLOCK] = " block ",
    [NODE_IMPORT] = " import_statement ",
    [NODE_PARAM] = " param_statement ",
    [NODE_LET] = " let_statement ",
    [NODE_DEFINITION] = " definition ",
    [NODE_DECLARATION] = " declaration ",
    [NODE_FOR] = " for_statement ",
    [NODE_REQUIRE] = " require_statement ",
};

typedef struct {
    Arena arena;
    LIST(const char *) paths;
    TSParser *parser;
    size_t valid, invalid;
} Suite;

// The compiler's tree has no node for a plus sign, and so may start after one.
static bool has_counterpart(Arena *arena, const Source *source, const Node *node, TSNode root) {
    uint32_t start = node->span.start - source->base, end = node->span.end - source->base;
    TSNode other = ts_node_descendant_for_byte_range(root, start, end);
    for (; !ts_node_is_null(other) && ts_node_end_byte(other) == end; other = ts_node_parent(other)) {
        uint32_t own = ts_node_start_byte(other);
        if (own + strspn(source->text + own, "+ \n") == start &&
            strstr(counterparts[node->kind], arena_format(arena, " %s ", ts_node_type(other))))
            return true;
    }
    return false;
}

static const Node *first_unmatched(Arena *arena, const Source *source, const Node *first, TSNode root) {
    EACH_NODE(node, first) {
        if (counterparts[node->kind] && !has_counterpart(arena, source, node, root)) return node;
        const Node *inner = first_unmatched(arena, source, node->first, root);
        if (inner) return inner;
    }
    return NULL;
}

static size_t count_statements(TSNode root) {
    size_t count = 0;
    for (uint32_t i = 0; i < ts_node_named_child_count(root); i++)
        count += !ts_node_is_extra(ts_node_named_child(root, i));
    return count - 1; // the version
}

// Says how the two disagree, or is NULL. Each parses its own text, so that a test can make them differ.
static const char *disagreement(Suite *suite, const char *text, const char *editors_text) {
    Session session;
    session_start(&session);
    const Source *source = source_add(&session.sources, &session.arena, SOURCE_FILE, "", text, strlen(text));
    const Node *statements = parse_file(&session, source);
    editors_text += source->text - text; // editors hide a byte-order mark
    TSTree *tree = ts_parser_parse_string(suite->parser, NULL, editors_text, (uint32_t)strlen(editors_text));
    TSNode root = ts_tree_root_node(tree);
    bool is_valid = !session.diagnostics.count;
    ++*(is_valid ? &suite->valid : &suite->invalid);
    size_t count = 0;
    EACH_NODE(statement, statements) count++;

    const char *fault = NULL;
    const Node *unmatched;
    if (is_valid == ts_node_has_error(root))
        fault = is_valid ? "only the compiler accepts it"
                         : arena_format(&suite->arena, "only the compiler refuses it: %s",
                                        session.diagnostics.items[0].message);
    else if (is_valid && count != count_statements(root))
        fault = "the numbers of statements differ";
    else if (is_valid && (unmatched = first_unmatched(&session.arena, source, statements, root)))
        fault = arena_format(&suite->arena, "line %u has no%s",
                             source_locate(&session.sources, unmatched->span).line,
                             counterparts[unmatched->kind]);
    ts_tree_delete(tree);
    session_end(&session);
    return fault;
}

static const char *read_recipe(Suite *suite, size_t index) {
    size_t length;
    const char *text = read_file(&suite->arena, suite->paths.items[index], MAX_SOURCE_BYTES, &length);
    assert_non_null(text);
    return text;
}

static void every_recipe_in_the_repository(void **state) {
    Suite *suite = *state;
    suite->valid = suite->invalid = 0;
    for (size_t i = 0; i < suite->paths.count; i++) {
        const char *text = read_recipe(suite, i), *fault = disagreement(suite, text, text);
        if (fault) fail_msg("%s: %s", suite->paths.items[i], fault);
    }
    assert_true(suite->valid > 100 && suite->invalid > 20);
}

// One mistake would hide the others in its file, so each line of a file with mistakes is tried by itself.
static void each_line_of_the_language_tests(void **state) {
    Suite *suite = *state;
    suite->valid = suite->invalid = 0;
    size_t faults = 0;
    for (size_t i = 0; i < suite->paths.count; i++) {
        if (!strstr(suite->paths.items[i], "/tests/lang/")) continue;
        for (const char *line = read_recipe(suite, i); (line = strchr(line, '\n'));) {
            line++;
            const char *text = arena_format(&suite->arena, "cave 1\n%.*s\n", (int)strcspn(line, "\n"), line);
            const char *fault = disagreement(suite, text, text);
            // The compiler doubts these for what they mean, but by the grammar they are numbers and commas.
            if (fault && (strstr(fault, "decimal comma") || strstr(fault, "too large"))) continue;
            if (fault) faults++, print_error("%s: %s\n%s", suite->paths.items[i], fault, text);
        }
    }
    assert_int_equal(faults, 0);
    assert_true(suite->valid > 300 && suite->invalid > 100);
}

static void a_recipe_with_any_one_token_left_out(void **state) {
    Suite *suite = *state;
    suite->valid = suite->invalid = 0;
    const char *whole =
        "cave 1\nparam a: [range(length)] = [1 m .. 2.5 m]\n"
        "shape b(p: point, r = -2^-1) {\n  require not r < 0 or r == 1 else \"c\"\n  let d = p.x[0]\n    * "
        "2\n  -d\n}\n"
        "for i in [k + 1 for k in e if k > 0 and f] {\n  if i { g h { j: (i, .5) cm, in: l(n: 1e3) } }\n"
        "  else { g {\n    j: i\n    o: q\n  } }\n}\n";
    assert_null(disagreement(suite, whole, whole));
    Session session;
    session_start(&session);
    Lexer lexer = lexer_start(
        &session, source_add(&session.sources, &session.arena, SOURCE_FILE, "", whole, strlen(whole)));
    size_t faults = 0;
    for (Token token; (token = lexer_next(&lexer)).kind != TOKEN_END;) {
        const char *text =
            arena_format(&session.arena, "%.*s %s", (int)(token.span.start - lexer.source->base), whole,
                         source_at(lexer.source, token.span.end));
        const char *fault = disagreement(suite, text, text);
        if (fault) faults++, print_error("%s\n%s", fault, text);
    }
    session_end(&session);
    assert_int_equal(faults, 0);
    assert_true(suite->valid > 10 && suite->invalid > 50);
}

static void a_disagreement_is_noticed(void **state) {
    const char *text = "cave 1\nlet a = 1 * 2 + 3\nb c {}";
    assert_non_null(disagreement(*state, text, "cave 1\nlet a = 1 * 2 + 3\nb c {"));
    assert_non_null(disagreement(*state, text, "cave 1\nlet a = 1 + 2 * 3\nb c {}"));
    assert_non_null(disagreement(*state, text, "cave 1\nlet a = 1 * 2 + 3\nb c {}\nd"));
    assert_non_null(disagreement(*state, "cave 1\nlet a", text));
}

static int start_suite(void **state) {
    static Suite suite;
    FTS *walk = fts_open((char *[]){REPOSITORY, NULL}, FTS_COMFOLLOW | FTS_PHYSICAL | FTS_NOCHDIR, NULL);
    for (FTSENT *entry; walk && (entry = fts_read(walk));) {
        const char *name = entry->fts_name, *ending = strrchr(name, '.');
        bool is_generated =
            !strcmp(name, "node_modules") || (entry->fts_level == 1 && !strncmp(name, "build", 5));
        if (entry->fts_level && (is_generated || name[0] == '.')) fts_set(walk, entry, FTS_SKIP);
        if (entry->fts_info == FTS_F && ending && !strcmp(ending, ".cave"))
            APPEND(&suite.arena, suite.paths, arena_format(&suite.arena, "%s", entry->fts_path));
    }
    suite.parser = ts_parser_new();
    *state = &suite;
    return !walk || fts_close(walk) || !ts_parser_set_language(suite.parser, tree_sitter_vfr_cave());
}

static int end_suite(void **state) {
    Suite *suite = *state;
    ts_parser_delete(suite->parser);
    arena_free(&suite->arena);
    return 0;
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_recipe_in_the_repository),
        cmocka_unit_test(each_line_of_the_language_tests),
        cmocka_unit_test(a_recipe_with_any_one_token_left_out),
        cmocka_unit_test(a_disagreement_is_noticed),
    };
    return cmocka_run_group_tests(tests, start_suite, end_suite);
}
