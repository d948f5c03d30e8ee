-- Gives Neovim the tree-sitter grammar that lies beside this plug-in, compiling it when it is new.
local M = {}

local plugin = vim.fn.fnamemodify(vim.fn.resolve(debug.getinfo(1, "S").source:sub(2)), ":p:h:h:h")
local grammar = vim.fs.joinpath(vim.fs.dirname(plugin), "tree-sitter")

---@param path string within the grammar's folder
---@return string
local function read(path)
  return table.concat(vim.fn.readfile(vim.fs.joinpath(grammar, path)), "\n")
end

---@return string library
local function compile()
  local version = vim.fn.sha256(read("src/parser.c") .. read("src/scanner.c")):sub(1, 16)
  local library = vim.fs.joinpath(vim.fn.stdpath("cache"), "vfr_cave-" .. version .. ".so")
  if not vim.uv.fs_stat(library) then
    -- Another Neovim may be doing the same, so the library appears by renaming.
    local staged = library .. "." .. vim.fn.getpid()
    local command = { "cc", "-shared", "-fPIC", "-O1", "-I.", "parser.c", "scanner.c", "-o", staged }
    vim.fn.mkdir(vim.fs.dirname(library), "p")
    local result = vim.system(command, { cwd = vim.fs.joinpath(grammar, "src"), text = true }):wait()
    assert(result.code == 0, result.stderr)
    assert(vim.uv.fs_rename(staged, library))
  end
  return library
end

local function install()
  assert(vim.treesitter.language.add("vfr_cave", { path = compile() }))
  for _, name in ipairs({ "highlights", "folds", "indents", "locals" }) do
    vim.treesitter.query.set("vfr_cave", name, read("queries/" .. name .. ".scm"))
  end
end

---@type boolean?
local is_loaded

---@return boolean
function M.load()
  if is_loaded == nil then
    local fault
    is_loaded, fault = pcall(install)
    if not is_loaded then
      vim.notify("Recipes are not highlighted, which needs the C compiler `cc`: " .. fault, vim.log.levels.WARN)
    end
  end
  return is_loaded
end

return M
