// vfrc completions: a script for a shell, from the tables of commands and options.
#include "compiler/cli/authoring.h"
#include "compiler/cli/option_table.h"
#include "lang/base/text.h"

// What can follow an option, or be a command's operand: some words, or a file, or neither.
typedef struct {
    const char *words;
    bool is_file;
} Values;

static Values words_of(Arena *arena, const char *const *choices) {
    Text words = {.arena = arena};
    for (; choices && *choices; choices++) text_format(&words, "%s%s", words.length ? " " : "", *choices);
    return (Values){text_of(&words), false};
}

static Values option_values(Arena *arena, const Option *option) {
    bool is_path = !strcmp(option->value, "FILE") || !strcmp(option->value, "FOLDER");
    return is_path ? (Values){"", true} : words_of(arena, choices_of(option));
}

static Values operand_values(Arena *arena, const Command *command) {
    if (command->takes & TAKES_SHELL) return words_of(arena, shell_names);
    return (Values){"", command->takes &
                            (TAKES_RECIPE | TAKES_FILES | TAKES_SURVEY | TAKES_TEMPLATE | TAKES_BAKE)};
}

// For use within single quotes, with a backslash before each of the `special` characters.
static const char *quoted(Arena *arena, const char *text, const char *special) {
    Text result = {.arena = arena};
    for (; *text; text++)
        text_format(&result, *text == '\'' ? "'\\%c'" : strchr(special, *text) ? "\\%c" : "%c", *text);
    return text_of(&result);
}

static void print_bash_case(const char *pattern, Values values) {
    printf("    %s) words='%s' files=%s ;;\n", pattern, values.words, values.is_file ? "true" : "false");
}

// Bash splits `--view=plan` into three words.
static void print_bash(Arena *arena, const Command *commands, size_t count) {
    puts(
        "_vfrc() {\n"
        "    local word=${COMP_WORDS[COMP_CWORD]} before=${COMP_WORDS[COMP_CWORD - 1]} words='' files=false\n"
        "    [[ $word != = ]] || word=\n"
        "    [[ $before != = ]] || before=${COMP_WORDS[COMP_CWORD - 2]}\n"
        "    local place=\"${COMP_WORDS[1]} $before ${word:0:1}\"\n"
        "    ((COMP_CWORD > 1)) || place='help help '\n"
        "    case $place in");
    Text names = {.arena = arena};
    for (const Command *command = commands; command < commands + count; command++) {
        Text options = {.arena = arena};
        text_format(&names, "%s ", command->name);
        EACH_OPTION(option, command) {
            text_format(&options, "--%s ", option->name);
            if (!option->value) continue;
            const char *letter =
                option->letter ? arena_format(arena, " | '%s -%c '*", command->name, option->letter) : "";
            print_bash_case(arena_format(arena, "'%s --%s '*%s", command->name, option->name, letter),
                            option_values(arena, option));
        }
        print_bash_case(arena_format(arena, "'%s '*' -'", command->name), (Values){options.bytes, false});
        print_bash_case(arena_format(arena, "'%s '*", command->name), operand_values(arena, command));
    }
    print_bash_case("'help help '*",
                    (Values){arena_format(arena, "%shelp --help --version", names.bytes), false});
    puts("    esac\n"
         "    mapfile -t COMPREPLY < <(compgen -W \"$words\" -- \"$word\")\n"
         "    if $files; then compopt -o default; fi\n"
         "}\n"
         "complete -F _vfrc vfrc");
}

static const char *zsh_action(Arena *arena, Values values) {
    return values.is_file ? "_files" : *values.words ? arena_format(arena, "(%s)", values.words) : " ";
}

static void print_zsh_option(Arena *arena, const Option *option, const char *spelling, const char *joint) {
    printf(" \\\n        '*%s%s[%s]", spelling, option->value ? joint : "",
           quoted(arena, option->help, "[]:\\"));
    if (option->value) printf(":%s:%s", option->value, zsh_action(arena, option_values(arena, option)));
    putchar('\'');
}

// It works both from a folder of functions and when it is sourced.
static void print_zsh(Arena *arena, const Command *commands, size_t count) {
    puts("#compdef vfrc\n_vfrc() {\n    local -a names=(");
    for (size_t i = 0; i < count; i++)
        printf("        '%s:%s'\n", commands[i].name, quoted(arena, commands[i].summary, ""));
    puts("    )\n    if ((CURRENT == 2)); then _describe command names; return; fi\n"
         "    shift words\n    ((CURRENT--))\n    case $words[1] in");
    for (const Command *command = commands; command < commands + count; command++) {
        printf("    %s) _arguments", command->name);
        EACH_OPTION(option, command) {
            print_zsh_option(arena, option, arena_format(arena, "--%s", option->name), "=");
            if (option->letter)
                print_zsh_option(arena, option, arena_format(arena, "-%c", option->letter), "+");
        }
        printf(" \\\n        '*: :%s' ;;\n", zsh_action(arena, operand_values(arena, command)));
    }
    puts("    esac\n}\nif [[ $funcstack[1] == _vfrc ]]; then _vfrc \"$@\"; else compdef _vfrc vfrc; fi");
}

static void print_fish_values(Values values) {
    printf(" %s -a '%s'", values.is_file ? "-F" : "-f", values.words);
}

static void print_fish(Arena *arena, const Command *commands, size_t count) {
    puts("function __vfrc_runs\n    set -l words (commandline -opc)\n    test \"$words[2]\" = "
         "\"$argv[1]\"\nend");
    for (const Command *command = commands; command < commands + count; command++) {
        const char *start = arena_format(arena, "complete -c vfrc -n '__vfrc_runs %s'", command->name);
        printf("complete -c vfrc -n __vfrc_runs -f -a %s -d '%s'\n%s", command->name,
               quoted(arena, command->summary, "\\"), start);
        print_fish_values(operand_values(arena, command));
        EACH_OPTION(option, command) {
            printf("\n%s -l %s -d '%s'", start, option->name, quoted(arena, option->help, "\\"));
            if (option->letter) printf(" -s %c", option->letter);
            if (option->value) fputs(" -r", stdout), print_fish_values(option_values(arena, option));
        }
        putchar('\n');
    }
}

bool run_completions(Job *job) {
    const Options *options = &job->options;
    const char *shell = options->operand;
    (!strcmp(shell, "bash")  ? print_bash
     : !strcmp(shell, "zsh") ? print_zsh
                             : print_fish)(&job->session.arena, options->commands, options->command_count);
    return true;
}
