; Where two patterns match, the later one wins. Neovim and Helix both fall back on the start of a name.
(identifier) @variable

((identifier) @constant.builtin
  (#any-of? @constant.builtin "true" "false"))

(field_name) @variable.member

(field
  name: (identifier) @property)

(parameter
  name: (identifier) @variable.parameter)

(param_statement
  name: (identifier) @variable.parameter)

(call
  callee: (identifier) @function.call)

(definition
  name: (identifier) @function)

(definition
  keyword: ["group" "record"]
  name: (identifier) @type.definition)

(declaration
  kind: (identifier) @type)

(declaration
  name: (identifier) @label)

(type
  [
    (identifier) @type
    (_
      (identifier) @type)
    (_
      (_
        (identifier) @type))
    (_
      (_
        (_
          (identifier) @type)))
  ])

(measure
  unit: (identifier) @type.builtin)

(number) @constant.numeric

(text) @string

(comment) @comment

(version) @keyword.directive

"import" @keyword.import

["let" "param" "require"] @keyword

["fn" "shape" "group" "record"] @keyword.function

["if" "else"] @keyword.conditional

["for" "in"] @keyword.repeat

["and" "or" "not"] @keyword.operator

["+" "-" "*" "/" "^" ".." "=" "<" "<=" ">" ">=" "==" "!="] @operator

["(" ")" "[" "]" "{" "}"] @punctuation.bracket

["," ":" "."] @punctuation.delimiter
