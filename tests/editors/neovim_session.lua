-- Edits a.cave in a real Neovim, as a user would, and prints what the editor then holds.
local seen = {}

local function await(what, condition)
  assert(vim.wait(60000, condition, 10), "timed out waiting for " .. what)
end

local function text()
  return table.concat(vim.api.nvim_buf_get_lines(0, 0, -1, true), "\n")
end

local function go_to(word)
  vim.fn.cursor(1, 1)
  assert(vim.fn.search([[\V]] .. word) > 0, word)
  return vim.fn.line(".") - 1, vim.fn.col(".") - 1
end

local function edit_with(what, action)
  local before = text()
  action()
  await(what, function()
    return text() ~= before
  end)
end

vim.lsp.config("vfrc", { cmd = { vim.env.VFRC, "lsp" } })
vim.cmd.edit("other.cave")
seen.other_filetype = vim.bo.filetype
vim.cmd.edit("a.cave")
seen.filetype = vim.bo.filetype

vim.treesitter.get_parser():parse(true)
seen.highlights = {}
for _, word in ipairs({ "// ", "chamber", "höhle {", "size", "12", "cm" }) do
  local captures = vim.treesitter.get_captures_at_pos(0, go_to(word))
  seen.highlights[word] = captures[#captures].capture
end
vim.wo.foldmethod = "expr"
vim.wo.foldlevel = 9
seen.folds = { vim.fn.foldlevel(2), vim.fn.foldlevel(4) }

await("a diagnostic", function()
  return #vim.diagnostic.get(0) > 0
end)
local fault = vim.diagnostic.get(0)[1]
local marked = vim.api.nvim_buf_get_text(0, fault.lnum, fault.col, fault.end_lnum, fault.end_col, {})
seen.diagnostic = { fault.code, marked[1] }

go_to("höhel")
local position = vim.lsp.util.make_position_params(0, "utf-16")
local _, answer = next(vim.lsp.buf_request_sync(0, "textDocument/completion", position, 60000))
seen.completes = {}
for _, item in ipairs(answer.result) do
  seen.completes[item.label] = item.label == "höhle" and item.detail or nil
end

edit_with("a quick fix", function()
  vim.lsp.buf.code_action({ apply = true })
end)
await("the diagnostic to go", function()
  return #vim.diagnostic.get(0) == 0
end)
go_to("höhle {")
edit_with("a rename", function()
  vim.lsp.buf.rename("hall")
end)
edit_with("formatting", function()
  vim.lsp.buf.format({ timeout_ms = 60000 })
end)
vim.cmd("silent write")

go_to("chamber")
vim.lsp.buf.definition()
await("the standard library", function()
  return vim.fn.expand("%:t") ~= "a.cave"
end)
seen.definition = { vim.api.nvim_get_current_line(), vim.bo.readonly }
io.stdout:write(vim.json.encode(seen))
