[
  (recipe)
  (definition)
  (block)
  (for_statement)
  (comprehension)
] @local.scope

(parameter
  name: (identifier) @local.definition)

(param_statement
  name: (identifier) @local.definition)

(let_statement
  name: (identifier) @local.definition)

(declaration
  name: (identifier) @local.definition)

(for_statement
  name: (identifier) @local.definition)

(for_clause
  name: (identifier) @local.definition)

; Kinds, fields, types, units and what is called have names of their own, so only values refer to these.
[
  (_
    value: (identifier) @local.reference)
  (_
    left: (identifier) @local.reference)
  (_
    right: (identifier) @local.reference)
  (_
    operand: (identifier) @local.reference)
  (_
    condition: (identifier) @local.reference)
  (_
    list: (identifier) @local.reference)
  (_
    index: (identifier) @local.reference)
  (_
    item: (identifier) @local.reference)
  (arguments
    (identifier) @local.reference)
  (tuple
    (identifier) @local.reference)
  (list
    (identifier) @local.reference)
  (block
    (identifier) @local.reference)
]
