// vfrc manual: the manual page, in roff, from the tables of commands and options.
#include "compiler/cli/authoring.h"
#include "compiler/cli/option_table.h"

// Text stays text, and what is in backticks is bold.
static void print_words(const char *text) {
    bool is_code = false;
    for (const char *at = text; *at; at++) {
        if (*at == '.' && (at == text || at[-1] == '\n')) fputs("\\&", stdout);
        if (*at == '`')
            fputs((is_code = !is_code) ? "\\fB" : "\\fR", stdout);
        else if (strchr("-'\\", *at))
            fputs(*at == '-' ? "\\-" : *at == '\'' ? "\\(aq" : "\\e", stdout);
        else
            putchar(*at);
    }
    putchar('\n');
}

static void print_item(const char *term, const char *meaning) {
    puts(".TP");
    print_words(term);
    print_words(meaning);
}

static void print_command(Arena *arena, const Command *command) {
    fputs(".SS ", stdout);
    print_words(
        arena_format(arena, "vfrc %s%s%s", command->name, *command->operand ? " " : "", command->operand));
    print_words(arena_format(arena, "%s.\n%s", command->summary, command->details));
    EACH_OPTION(option, command) {
        if (!strcmp(option->name, "help")) continue;
        const char *letter = option->letter ? arena_format(arena, "`-%c`, ", option->letter) : "";
        print_item(arena_format(arena, "%s`--%s`%s%s", letter, option->name, option->value ? " " : "",
                                option->value ? option->value : ""),
                   arena_format(arena, "%s.", option->help));
    }
}

bool run_manual(Job *job) {
    puts(".TH VFRC 1 \"\" \"vfr " VFR_VERSION "\"\n.SH NAME\nvfrc \\- " PURPOSE "\n.SH SYNOPSIS");
    print_words("`vfrc` COMMAND [OPTION]...");
    puts(".SH DESCRIPTION");
    print_words("A recipe describes a cave in the terms of geology.\n"
                "`vfrc` checks it, compiles it, and makes meshes and pictures of it.\n"
                "Coordinates are metres, with Z up.\nEach command takes `--help`, and `vfrc --version` gives "
                "the version.");
    puts(".SH COMMANDS");
    for (size_t i = 0; i < job->options.command_count; i++)
        print_command(&job->session.arena, &job->options.commands[i]);
    puts(".SH ENVIRONMENT");
    print_item("`VFR_CACHE`",
               "Where compiled kernels are kept;\n`$XDG_CACHE_HOME/vfr` or `~/.cache/vfr` unless set.");
    print_item("`NO_COLOR`", "If it is set, messages have no colour.");
    puts(".SH EXIT STATUS\n" EXIT_STATUSES "\n.SH EXAMPLES\n.nf");
    print_words("vfrc new mine\nvfrc render mine.cave -o mine.png\nvfrc emit mine.cave -o mine.glb --seed 7");
    puts(".fi");
    return true;
}
