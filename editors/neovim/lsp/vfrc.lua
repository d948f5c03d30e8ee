---@type vim.lsp.Config
return {
  cmd = { "vfrc", "lsp" },
  filetypes = { "vfr_cave" },
  -- The server has no use for a root, and one server must see every recipe that shares an import.
  reuse_client = function(client, config)
    return client.name == config.name
  end,
}
