// Reads a command line, and prints the help or the fault if the command is not to run.
#include "compiler/cli/option_table.h"
#include "compiler/cli/values.h"
#include "runtime/base/thread.h"

#include <string.h>

static int bad_usage(const Options *options, Arena *arena, const char *format, ...) PRINTF_LIKE(3);

static int bad_usage(const Options *options, Arena *arena, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *message = arena_format_list(arena, format, arguments);
    va_end(arguments);
    fprintf(stderr, "error: %s\nSee `vfrc %s%s--help`.\n", printable_text(arena, message, strlen(message)),
            options->command ? options->command->name : "", options->command ? " " : "");
    return EXIT_BAD_USAGE;
}

static void print_overview(const Command *commands, size_t count, FILE *out) {
    fputs("vfrc " PURPOSE ".\n\nusage: vfrc COMMAND [OPTION]...\n\n", out);
    for (size_t i = 0; i < count; i++) fprintf(out, "  %-11s  %s\n", commands[i].name, commands[i].summary);
    fputs("\n`vfrc COMMAND --help` gives a command's options, and `vfrc --version` the version.\n"
          "Exit status: " EXIT_STATUSES "\n",
          out);
}

static void print_help(const Command *command, Arena *arena) {
    printf("usage: vfrc %s %s%s[OPTION]...\n\n%s. %s\n\n", command->name, command->operand,
           *command->operand ? " " : "", command->summary, command->details);
    EACH_OPTION(option, command) {
        const char *letter = option->letter ? arena_format(arena, "-%c,", option->letter) : "";
        printf("  %-3s --%-25s %s\n", letter,
               arena_format(arena, "%s %s", option->name, option->value ? option->value : ""), option->help);
    }
}

static int unknown_option(const Options *options, const char *text, Arena *arena) {
    const char *word = text + strspn(text, "-"),
               *nearest = nearest_option(arena_copy(arena, word, strcspn(word, "=")));
    return bad_usage(options, arena, "there is no option `%s`%s", text,
                     nearest ? arena_format(arena, "; did you mean `--%s`?", nearest) : "");
}

// Moves `next` past the option and its value, and returns as parse_options does.
static int parse_option(Options *options, char ***next, Arena *arena) {
    const Command *command = options->command;
    const char *text = *(*next)++, *value;
    const Option *option = find_option(command, text, &value);
    if (!option) return unknown_option(options, text, arena);
    if (value && !option->value) return bad_usage(options, arena, "`--%s` takes no value", option->name);
    if (option->value && !value && !(value = *(*next)++))
        return bad_usage(options, arena, "`%s` needs a value", text);
    if (option->letter == 'h') return print_help(command, arena), 0;
    if (!(option->set & command->takes))
        return bad_usage(options, arena, "`%s` has no option --%s", command->name, option->name);
    if (apply_option(options, option, value ? value : "", arena)) return -1;
    bool has_comma = !strcmp(option->name, "cell") && value && strchr(value, ',');
    return bad_usage(options, arena, "`%s` is no value for --%s %s (%s)", value, option->name, option->value,
                     has_comma ? "It has a decimal comma, but the decimal mark is a point" : option->help);
}

// Not getopt_long, which Microsoft's C library lacks. The arguments end with NULL.
static int parse_arguments(Options *options, char **next, Arena *arena) {
    int status = -1;
    for (bool takes_options = true; *next && status < 0;) {
        if (takes_options && !strcmp(*next, "--")) {
            takes_options = false, next++;
        } else if (takes_options && (*next)[0] == '-' && (*next)[1]) {
            status = parse_option(options, &next, arena);
        } else {
            const char *operand = portable_path(arena, *next++);
            APPEND(arena, options->files, operand);
        }
    }
    return status;
}

static int parse_command_options(Options *options, char **arguments, Arena *arena) {
    const Command *command = options->command;
    int status = parse_arguments(options, arguments, arena);
    if (status >= 0) return status;
    options->operand = options->files.count ? options->files.items[0] : NULL;
    if (options->operand && !*command->operand)
        return bad_usage(options, arena, "`%s` takes only options, and `%s` is none", command->name,
                         options->operand);
    if (options->files.count > 1 && !(command->takes & TAKES_FILES))
        return bad_usage(options, arena, "`%s` takes one %s, and `%s` is a second", command->name,
                         command->operand, options->files.items[1]);
    if (!options->operand && command->takes & (TAKES_RECIPE | TAKES_FILES))
        return bad_usage(options, arena, "`%s` needs a recipe", command->name);
    if (!options->operand && command->takes & TAKES_SURVEY)
        return bad_usage(options, arena, "`%s` needs a survey", command->name);
    if (!(options->operand && *options->operand) && command->takes & TAKES_BAKE)
        return bad_usage(options, arena, "`%s` needs a bake's folder", command->name);
    unsigned shell;
    if (command->takes & TAKES_SHELL &&
        !(options->operand && parse_choice(options->operand, shell_names, &shell)))
        return bad_usage(options, arena, "`%s` needs bash, zsh or fish", command->name);
    EACH_OPTION(option, command) {
        if (option->letter == 'o' && !options->output)
            return bad_usage(options, arena, "`%s` needs -o %s", command->name, option->value);
    }
    const char *conflict = options_conflict(options);
    return conflict ? bad_usage(options, arena, "%s", conflict) : -1;
}

int parse_options(Options *options, const Command *commands, size_t command_count, int count,
                  char **arguments, Arena *arena) {
    *options = (Options){.commands = commands,
                         .command_count = command_count,
                         .workers = VFR_MIN(vfr_core_count(), VFR_MAX_WORKERS),
                         .back_end = VFR_HAS_JIT ? BACK_END_JIT : BACK_END_INTERPRETER,
                         .runs = 1,
                         .picture = {.width = 1280, .height = 720}};
    if (count < 2) return print_overview(commands, command_count, stderr), EXIT_BAD_USAGE;
    const char *word = arguments[1];
    if (!strcmp(word, "--version")) return puts("vfrc " VFR_VERSION), 0;
    bool wants_help = !strcmp(word, "--help") || !strcmp(word, "-h") || !strcmp(word, "help");
    if (wants_help && count == 2) return print_overview(commands, command_count, stdout), 0;
    Suggestion suggestion = {.word = arguments[1 + wants_help]};
    for (size_t i = 0; i < command_count; i++) {
        if (!strcmp(commands[i].name, suggestion.word)) options->command = &commands[i];
        suggestion_consider(&suggestion, commands[i].name);
    }
    if (!options->command)
        return bad_usage(options, arena, "there is no command `%s`%s", suggestion.word,
                         suggestion.best ? arena_format(arena, "; did you mean `%s`?", suggestion.best) : "");
    if (wants_help) return print_help(options->command, arena), 0;
    return parse_command_options(options, arguments + 2, arena);
}
