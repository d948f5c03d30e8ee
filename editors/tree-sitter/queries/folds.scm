[
  (definition)
  (declaration)
  (for_statement)
  (if_expression)
  (arguments)
  (list)
  (comprehension)
] @fold
