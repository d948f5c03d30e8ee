if vim.fn.has("nvim-0.11") == 0 then
  vim.notify("The vfr plug-in needs Neovim 0.11 or later", vim.log.levels.WARN)
  return
end

--- Another product uses `.cave` too, so a file is a recipe only if it starts like one, or has no code yet.
---@param buffer integer?
---@return string?
local function detect(_, buffer)
  for _, line in ipairs(buffer and vim.api.nvim_buf_get_lines(buffer, 0, 200, false) or {}) do
    if not line:match("^%s*$") and not line:match("^%s*//") then
      return line:match("^%s*cave%s+%d") and "vfr_cave" or nil
    end
  end
  return "vfr_cave"
end

vim.filetype.add({ extension = { cave = detect } })
vim.lsp.enable("vfrc")
