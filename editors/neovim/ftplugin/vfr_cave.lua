vim.bo.commentstring = "// %s"
vim.bo.comments = "://"
vim.bo.expandtab = true
vim.bo.shiftwidth = 2
vim.bo.softtabstop = -1
vim.bo.smartindent = true
vim.b.undo_ftplugin = "setlocal commentstring< comments< expandtab< shiftwidth< softtabstop< smartindent< foldexpr<"
  .. " | call v:lua.vim.treesitter.stop()"

if require("vfr.grammar").load() then
  vim.treesitter.start()
  vim.wo[0][0].foldexpr = "v:lua.vim.treesitter.foldexpr()"
end
