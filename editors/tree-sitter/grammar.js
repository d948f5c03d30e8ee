// The .cave language for editors. lang/syntax/grammar.y is the definition, and a test holds this to it.

/** @param {RuleOrLiteral} separator @param {RuleOrLiteral} item */
const separated = (separator, item) => seq(item, repeat(seq(separator, item)));

/** @param {RuleOrLiteral} item */
const commas = (item) => seq(separated(",", item), optional(","));

/** @param {RuleOrLiteral} left @param {RuleOrLiteral} operator @param {RuleOrLiteral} right */
const infix = (left, operator, right) =>
  seq(field("left", left), field("operator", operator), field("right", right));

/** @param {RuleOrLiteral} operator @param {RuleOrLiteral} operand */
const prefix = (operator, operand) => seq(field("operator", operator), field("operand", operand));

const letter = "A-Za-z_\\u00c0-\\u00d6\\u00d8-\\u00f6\\u00f8-\\u1fff\\u3040-\\ud7a3";

module.exports = grammar({
  name: "vfr_cave",

  // What a line end or a word means depends on what follows it, which src/scanner.c looks at.
  externals: ($) => [
    $._separator,
    $.identifier,
    $.number,
    $._version_number,
    $._statement_start,
    $._in_recovery,
  ],
  // biome-ignore lint/suspicious/noControlCharactersInRegex: old editors end a file with Ctrl-Z
  extras: ($) => [/[ \t\r\n\f\x1a\u00a0\u2009\u200b\u202f\ufeff]/, $.comment],
  word: ($) => $.field_name,

  rules: {
    recipe: ($) => seq($.version, separated($._separator, $._statement)),
    version: ($) => seq("cave", $._version_number),

    // The scanner never gives `_statement_start`; it only sees that it could.
    _statement: ($) =>
      choice(
        seq($._statement_start, $._statement_start),
        $.import_statement,
        $.param_statement,
        $.let_statement,
        $.definition,
        $.declaration,
        $.for_statement,
        $.require_statement,
        $._expression,
      ),

    import_statement: ($) => seq("import", field("path", $.text)),
    param_statement: ($) => seq("param", field("name", $.identifier), $._annotation, $._value),
    let_statement: ($) => seq("let", field("name", $.identifier), optional($._annotation), $._value),
    definition: ($) =>
      seq(
        field("keyword", choice("fn", "shape", "group", "record")),
        field("name", $.identifier),
        field("parameters", $.parameters),
        field("body", $.block),
      ),
    declaration: ($) =>
      seq(field("kind", $.identifier), optional(field("name", $.identifier)), field("body", $.fields)),
    for_statement: ($) => seq($._loop, field("body", $.block)),
    require_statement: ($) =>
      seq("require", field("condition", $._expression), optional(seq("else", field("message", $.text)))),

    _annotation: ($) => seq(":", $.type),
    _value: ($) => seq("=", field("value", $._expression)),
    _loop: ($) => seq("for", field("name", $.identifier), "in", field("list", $._expression)),
    type: ($) => $._term,
    parameters: ($) => seq("(", optional(commas($.parameter)), ")"),
    parameter: ($) => seq(field("name", $.identifier), optional($._annotation), optional($._value)),
    fields: ($) => seq("{", optional(seq(separated(choice(",", $._separator), $.field), optional(","))), "}"),
    field: ($) => seq(field("name", $.identifier), ":", field("value", $._expression)),
    block: ($) => seq("{", optional(separated($._separator, $._statement)), "}"),

    // Comparisons and ranges do not chain, which precedence alone cannot say.
    _expression: ($) => choice($.logical, $._condition),
    _condition: ($) => choice($.negation, $.comparison, $._comparable),
    _comparable: ($) => choice($.range, $._quantity),
    _quantity: ($) => choice($.arithmetic, $.sign, $.if_expression, $._term),

    logical: ($) =>
      choice(
        prec.left(1, infix($._expression, "or", $._expression)),
        prec.left(2, infix($._expression, "and", $._expression)),
      ),
    negation: ($) => prefix("not", $._condition),
    comparison: ($) =>
      infix($._comparable, choice("<", "<=", ">", ">=", "==", "!="), choice($._comparable, $.negation)),
    range: ($) => infix($._quantity, "..", $._quantity),
    arithmetic: ($) =>
      choice(
        prec.left(1, infix($._quantity, choice("+", "-"), $._quantity)),
        prec.left(2, infix($._quantity, choice("*", "/"), $._quantity)),
        prec.right(4, infix($._quantity, "^", $._quantity)),
      ),
    sign: ($) => prec(3, prefix(choice("+", "-"), $._quantity)),
    if_expression: ($) =>
      prec.right(
        seq(
          "if",
          field("condition", $._expression),
          field("then", $.block),
          optional(seq("else", field("otherwise", choice($.block, $.if_expression)))),
        ),
      ),

    _term: ($) =>
      choice($._measurable, $.measure, $.identifier, $.text, $.member, $.index, $.list, $.comprehension),
    _measurable: ($) => choice($.call, $.number, $.tuple),

    measure: ($) => seq(field("value", $._measurable), field("unit", $.identifier)),
    member: ($) => seq(field("value", $._term), ".", field("name", $.field_name)),
    index: ($) => seq(field("list", $._term), "[", field("index", $._expression), "]"),
    call: ($) => seq(field("callee", $._term), field("arguments", $.arguments)),
    arguments: ($) => seq("(", optional(commas(choice($.field, $._expression))), ")"),
    tuple: ($) => seq("(", commas($._expression), ")"),
    list: ($) => seq("[", optional(commas($._expression)), "]"),
    comprehension: ($) =>
      seq("[", field("item", $._expression), $.for_clause, repeat(choice($.for_clause, $.if_clause)), "]"),
    for_clause: ($) => $._loop,
    if_clause: ($) => seq("if", field("condition", $._expression)),

    field_name: (_) => new RegExp(`[${letter}][${letter}0-9]*`),
    text: (_) => /"([^"\\\r\n]|\\["\\])*"/,
    comment: (_) => /\/\/[^\r\n]*/,
  },
});
