// vfrc: picks the command, runs it and reports.
#include "compiler/cli/authoring.h"

enum {
    ON_RECIPE = TAKES_RECIPE | TAKES_JSON,
    MESHES = ON_RECIPE | TAKES_BACK_END | TAKES_SELECTION | TAKES_SAVE
};

static const Command commands[] = {
    {"new", "[FILE]", "Start a recipe from a template",
     "With no file, lists the templates. It never replaces a file.", TAKES_TEMPLATE, run_new},
    {"import", "SURVEY -o FILE", "Make a recipe from a cave survey",
     "It takes a .svx, a .3d or whatever else Survex reads,\nand needs Survex's cavern and dump3d.",
     TAKES_SURVEY | TAKES_JSON, run_import},
    {"check", "RECIPE", "Check a recipe's types, units, requirements and routes",
     "A .vfr is accepted wherever a recipe is.\nOne seed is interpreted, unless --backend says otherwise.",
     ON_RECIPE | TAKES_BACK_END | TAKES_SEEDS | TAKES_SAVE | TAKES_TIME, run_check},
    {"emit", "RECIPE -o FILE", "Write a mesh, a bake of tiles, or the compiled recipe",
     "The file appears whole or not at all.\nWith -o FOLDER/ it bakes tiles, and skips those that are "
     "there.\nglTF is Y-up; the other formats keep the recipe's frame, with Z "
     "up.",
     MESHES | TAKES_OUTPUT | TAKES_TIME, run_emit},
    {"index", "FOLDER", "Check that a bake is whole, and write its index",
     "Run it once every --shard has ended.\nIt names each file that is missing, damaged or from another "
     "bake.",
     TAKES_BAKE | TAKES_JSON, run_index},
    {"bench", "RECIPE", "Time compiling and meshing",
     "The whole mesh is made in memory, and no file is written.", MESHES | TAKES_RUNS, run_bench},
    {"query", "RECIPE", "Say what is at each of some points",
     "Reads lines of `x y z`, in metres, and answers each\nwith `air`, `rock` and any material's name, or "
     "`water` with its depth and its distance from the shore.",
     ON_RECIPE | TAKES_BACK_END | TAKES_SAVE | TAKES_TIME, run_query},
    {"edit", "RECIPE --save FILE", "Dig, fill, undo and redo in a save",
     "Reads lines such as\n{\"op\": \"dig\", \"at\": [0, 0, 0], \"radius\": 2}, and answers each once it is "
     "on disk.\nIt creates the save if it is missing.",
     ON_RECIPE | TAKES_BACK_END | TAKES_SAVE | NEEDS_SAVE | TAKES_TIME, run_edit},
    {"render", "RECIPE -o FILE", "Make a picture, with no display needed",
     "The camera finds a view by itself unless it is given one.",
     ON_RECIPE | TAKES_BACK_END | TAKES_PICTURE | TAKES_SAVE | TAKES_TIME, run_render},
    {"view", "RECIPE", "Fly, walk and dig in a window that follows each save of the recipe",
     "H shows the keys.\nDigs go to --save, or else to a new save beside the recipe.",
     TAKES_RECIPE | TAKES_BACK_END | TAKES_WINDOW | TAKES_SAVE | TAKES_TIME, run_view},
    {"page", "RECIPE -o FOLDER", "Write a web page in which one walks and digs in the cave",
     "Any file server can serve the folder.\nIt replaces only what it wrote there before.",
     ON_RECIPE | TAKES_BACK_END | TAKES_SAVE | TAKES_PAGE, run_page},
    {"fmt", "FILE...", "Format recipes in place",
     "Comments and line breaks stay, and so does the geometry.\nA file that does not parse is left as it is. "
     "`-` formats stdin to stdout.",
     TAKES_FILES, run_fmt},
    {"lsp", "", "Serve an editor, by the Language Server Protocol",
     "It gives diagnostics,\ncompletion, hover, definitions, references, rename, symbols, formatting and "
     "quick fixes.",
     TAKES_STDIO, run_lsp},
    {"dump", "RECIPE", "Print what a recipe compiles to",
     "That is its kernels' IR, its layout program, LLVM's IR or\nassembly.", TAKES_RECIPE | TAKES_STAGE,
     run_dump},
    {"explain", "[CODE]", "Explain a diagnostic's code, such as E0203", "With no code, lists them all.", 0,
     run_explain},
    {"doc", "[NAME]", "Describe a name in the standard library, such as chamber",
     "It takes a topic too, such as shapes.\nWith neither, it prints the whole reference, in Markdown.", 0,
     run_doc},
    {"manual", "", "Print the manual page", "Read it with `vfrc manual | man -l -`.", 0, run_manual},
    {"completions", "SHELL", "Print completions for bash, zsh or fish",
     "Load them with\n`source <(vfrc completions bash)`, the same for zsh, or `vfrc completions fish | "
     "source`.",
     TAKES_SHELL, run_completions},
};

int main(int count, char **arguments) {
    Job job = {.start_ms = clock_ms(false)};
    session_start(&job.session);
    arguments = start_process(&job.session.arena, &count, arguments);
    int status =
        parse_options(&job.options, commands, COUNT_OF(commands), count, arguments, &job.session.arena);
    if (status < 0) {
        job.result = cJSON_CreateObject();
        bool done = job.options.command->run(&job);
        report_outcome(&job, done);
        status = done ? 0 : EXIT_BAD_INPUT;
    }
    if (!flush_output()) status = EXIT_BAD_INPUT;
    job_release(&job);
    return status;
}
