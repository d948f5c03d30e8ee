; The first name of each pair is Neovim's, and the second Helix's.
[
  (block)
  (fields)
  (parameters)
  (arguments)
  (tuple)
  (list)
  (comprehension)
] @indent.begin @indent

["}" ")" "]"] @indent.branch @indent.end @outdent
