// The grammar of one top-level statement, for lemon. parser.c feeds it, and decides which words are
// keywords and which line ends are separators.

%name grammar
%token_prefix TOKEN_
%token_type {Token}
%default_type {Node *}
%extra_argument {TreeBuilder *builder}
%stack_size 1200

%include {
#include "lang/syntax/tree_builder.h"

#define NODE(kind, from, to, ...) \
    tree_node(builder, NODE_##kind, span_join(from, to), (Node *[]){__VA_ARGS__, NULL})
#define LEAF(kind, token) tree_name(NODE(kind, (token).span, (token).span, NULL), token)
#define ABSENT() NODE(ABSENT, (Span){0}, (Span){0}, NULL)
#define UNARY(name, token, operand) tree_detail(NODE(UNARY, (token).span, (operand)->span, operand), OPERATOR_##name)
#define BINARY(name, left, right) tree_detail(NODE(BINARY, (left)->span, (right)->span, left, right), OPERATOR_##name)
}

%syntax_error { builder->is_wrong = true; }
%stack_overflow { builder->is_too_deep = true; }

%left OR.
%left AND.
%right NOT.
%nonassoc LESS LESS_EQUAL GREATER GREATER_EQUAL EQUAL NOT_EQUAL.
%nonassoc RANGE.
%left PLUS MINUS.
%left STAR SLASH.
%right SIGN.
%right CARET.

top ::= statement(S). { builder->result = S; }

statement(S) ::= expression(S).
statement(S) ::= IMPORT(K) TEXT(T). { S = tree_name(NODE(IMPORT, K.span, T.span, NULL), T); }
statement(S) ::= PARAM(K) NAME(N) COLON term(T) ASSIGN expression(V). {
    S = tree_name(NODE(PARAM, K.span, V->span, V, T), N);
}
statement(S) ::= LET(K) NAME(N) annotation(T) ASSIGN expression(V). {
    S = tree_name(NODE(LET, K.span, V->span, V, T), N);
}
statement(S) ::= definer(K) NAME(N) OPEN_ROUND parameters(P) CLOSE_ROUND block(B). {
    S = tree_detail(tree_name(NODE(DEFINITION, K.span, B->span, B, P.first), N), K.kind);
}
statement(S) ::= NAME(K) NAME(N) OPEN_CURLY fields(F) CLOSE_CURLY(E). {
    S = tree_name(NODE(DECLARATION, K.span, E.span, LEAF(NAME, K), F.first), N);
}
statement(S) ::= NAME(K) OPEN_CURLY fields(F) CLOSE_CURLY(E). {
    S = NODE(DECLARATION, K.span, E.span, LEAF(NAME, K), F.first);
}
statement(S) ::= FOR(K) NAME(N) IN expression(L) block(B). { S = tree_name(NODE(FOR, K.span, B->span, L, B), N); }
statement(S) ::= REQUIRE(K) expression(C) ELSE TEXT(T). { S = NODE(REQUIRE, K.span, T.span, C, LEAF(TEXT, T)); }
statement(S) ::= REQUIRE(K) expression(C). { S = NODE(REQUIRE, K.span, C->span, C, ABSENT()); }

%type definer {Token}
definer(K) ::= FN(K). { K.kind = DEFINES_FUNCTION; }
definer(K) ::= SHAPE(K). { K.kind = DEFINES_SHAPE; }
definer(K) ::= GROUP(K). { K.kind = DEFINES_GROUP; }
definer(K) ::= RECORD(K). { K.kind = DEFINES_RECORD; }

annotation(T) ::= . { T = ABSENT(); }
annotation(T) ::= COLON term(U). { T = U; }

%type parameters {Siblings}
%type some_parameters {Siblings}
parameters(L) ::= . { L = (Siblings){0}; }
parameters(L) ::= some_parameters(L).
parameters(L) ::= some_parameters(L) COMMA.
some_parameters(L) ::= parameter(P). { L = siblings_add((Siblings){0}, P); }
some_parameters(L) ::= some_parameters(L) COMMA parameter(P). { L = siblings_add(L, P); }
parameter(P) ::= NAME(N) annotation(T). { P = tree_name(NODE(PARAMETER, N.span, N.span, ABSENT(), T), N); }
parameter(P) ::= NAME(N) annotation(T) ASSIGN expression(V). {
    P = tree_name(NODE(PARAMETER, N.span, V->span, V, T), N);
}

%type fields {Siblings}
%type some_fields {Siblings}
fields(L) ::= . { L = (Siblings){0}; }
fields(L) ::= some_fields(L).
fields(L) ::= some_fields(L) COMMA.
some_fields(L) ::= field(F). { L = siblings_add((Siblings){0}, F); }
some_fields(L) ::= some_fields(L) COMMA field(F). { L = siblings_add(L, F); }
some_fields(L) ::= some_fields(L) NEWLINE field(F). { L = siblings_add(L, F); }
field(F) ::= NAME(N) COLON expression(V). { F = tree_name(NODE(ARGUMENT, N.span, V->span, V), N); }

%type statements {Siblings}
block(B) ::= OPEN_CURLY(O) CLOSE_CURLY(C). { B = NODE(BLOCK, O.span, C.span, NULL); }
block(B) ::= OPEN_CURLY(O) statements(L) CLOSE_CURLY(C). { B = NODE(BLOCK, O.span, C.span, L.first); }
statements(L) ::= statement(S). { L = siblings_add((Siblings){0}, S); }
statements(L) ::= statements(L) NEWLINE statement(S). { L = siblings_add(L, S); }

expression(E) ::= term(E).
expression(E) ::= choice(E).
expression(E) ::= NOT(K) expression(A). { E = UNARY(NOT, K, A); }
expression(E) ::= MINUS(K) expression(A). [SIGN] { E = UNARY(NEGATE, K, A); }
expression(E) ::= PLUS expression(A). [SIGN] { E = A; }
expression(E) ::= expression(A) OR expression(B). { E = BINARY(OR, A, B); }
expression(E) ::= expression(A) AND expression(B). { E = BINARY(AND, A, B); }
expression(E) ::= expression(A) LESS expression(B). { E = BINARY(LESS, A, B); }
expression(E) ::= expression(A) LESS_EQUAL expression(B). { E = BINARY(LESS_EQUAL, A, B); }
expression(E) ::= expression(A) GREATER expression(B). { E = BINARY(GREATER, A, B); }
expression(E) ::= expression(A) GREATER_EQUAL expression(B). { E = BINARY(GREATER_EQUAL, A, B); }
expression(E) ::= expression(A) EQUAL expression(B). { E = BINARY(EQUAL, A, B); }
expression(E) ::= expression(A) NOT_EQUAL expression(B). { E = BINARY(NOT_EQUAL, A, B); }
expression(E) ::= expression(A) RANGE expression(B). { E = BINARY(RANGE, A, B); }
expression(E) ::= expression(A) PLUS expression(B). { E = BINARY(ADD, A, B); }
expression(E) ::= expression(A) MINUS expression(B). { E = BINARY(SUBTRACT, A, B); }
expression(E) ::= expression(A) STAR expression(B). { E = BINARY(MULTIPLY, A, B); }
expression(E) ::= expression(A) SLASH expression(B). { E = BINARY(DIVIDE, A, B); }
expression(E) ::= expression(A) CARET expression(B). { E = BINARY(POWER, A, B); }

// An `if` without `else` is a statement, which the checker refuses where a value is needed.
choice(E) ::= IF(K) expression(C) block(T). [OR] { E = NODE(IF, K.span, T->span, C, T, ABSENT()); }
choice(E) ::= IF(K) expression(C) block(T) ELSE block(F). { E = NODE(IF, K.span, F->span, C, T, F); }
choice(E) ::= IF(K) expression(C) block(T) ELSE choice(F). { E = NODE(IF, K.span, F->span, C, T, F); }
%right ELSE.

term(E) ::= measurable(E).
term(E) ::= measurable(V) NAME(U). { E = tree_name(NODE(UNIT, V->span, U.span, V), U); }
term(E) ::= NAME(N). { E = LEAF(NAME, N); }
term(E) ::= TEXT(T). { E = LEAF(TEXT, T); }
term(E) ::= term(V) DOT NAME(N). { E = tree_name(NODE(MEMBER, V->span, N.span, V), N); }
term(E) ::= term(V) OPEN_SQUARE expression(I) CLOSE_SQUARE(C). { E = NODE(INDEX, V->span, C.span, V, I); }
term(E) ::= OPEN_SQUARE(O) CLOSE_SQUARE(C). { E = NODE(LIST, O.span, C.span, NULL); }
term(E) ::= OPEN_SQUARE(O) items(L) CLOSE_SQUARE(C). { E = NODE(LIST, O.span, C.span, L.first); }
term(E) ::= OPEN_SQUARE(O) expression(V) clauses(L) CLOSE_SQUARE(C). {
    E = NODE(COMPREHENSION, O.span, C.span, V, L.first);
}

// What a unit can follow.
measurable(E) ::= term(F) OPEN_ROUND arguments(L) CLOSE_ROUND(C). { E = NODE(CALL, F->span, C.span, F, L.first); }
measurable(E) ::= NUMBER(N). { E = NODE(NUMBER, N.span, N.span, NULL); E->number = N.number; }
measurable(E) ::= OPEN_ROUND(O) items(L) CLOSE_ROUND(C). { E = NODE(TUPLE, O.span, C.span, L.first); }

%type items {Siblings}
%type some_items {Siblings}
items(L) ::= some_items(L).
items(L) ::= some_items(L) COMMA.
some_items(L) ::= expression(E). { L = siblings_add((Siblings){0}, E); }
some_items(L) ::= some_items(L) COMMA expression(E). { L = siblings_add(L, E); }

%type arguments {Siblings}
%type some_arguments {Siblings}
arguments(L) ::= . { L = (Siblings){0}; }
arguments(L) ::= some_arguments(L).
arguments(L) ::= some_arguments(L) COMMA.
some_arguments(L) ::= argument(A). { L = siblings_add((Siblings){0}, A); }
some_arguments(L) ::= some_arguments(L) COMMA argument(A). { L = siblings_add(L, A); }
argument(A) ::= field(A).
argument(A) ::= expression(V). { A = NODE(ARGUMENT, V->span, V->span, V); }

%type clauses {Siblings}
clauses(L) ::= for_clause(C). { L = siblings_add((Siblings){0}, C); }
clauses(L) ::= clauses(L) for_clause(C). { L = siblings_add(L, C); }
clauses(L) ::= clauses(L) IF(K) expression(C). { L = siblings_add(L, NODE(IF_CLAUSE, K.span, C->span, C)); }
for_clause(C) ::= FOR(K) NAME(N) IN expression(L). { C = tree_name(NODE(FOR_CLAUSE, K.span, L->span, L), N); }
