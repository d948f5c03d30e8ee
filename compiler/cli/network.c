// What `vfrc check` says of a world's centre lines.
#include "compiler/cli/job.h"
#include "compiler/survey/statistics.h"

// With fewer, the figures say nothing of whether a cave is like a real one.
enum { LEAST_COMPARED_BRANCHES = 10 };

void report_network(Job *job) {
    const VfrLayout *layout = &job->world->layout;
    NetworkStatistics network =
        network_statistics(&job->session.arena, layout->centre_lines.items, layout->centre_lines.count);
    if (!network.links) return;
    // The ranges are those of the 34 caves of Collon et al. (2017), as corrected in karstnet.
    const struct {
        const char *key;
        double value;
        const char *label, *real_caves;
    } figures[] = {
        {"length", network.length, NULL, NULL},
        {"loops", (double)network.loops, NULL, NULL},
        {"parts", (double)network.parts, NULL, NULL},
        {"branches", (double)network.branches, NULL, NULL},
        {"nodes", (double)network.nodes, NULL, NULL},
        {"links", (double)network.links, NULL, NULL},
        {"tortuosity", network.tortuosity, "mean tortuosity", "1.12 to 1.54"},
        {"orientation_entropy", network.orientation_entropy, "orientation entropy", "0.746 to 0.997"},
        {"branch_length", network.branch_length, "mean branch length, m", "8.5 to 332"},
        {"degree", network.degree, "mean degree", "1.75 to 2.57"},
        {"degree_correlation", network.degree_correlation, "degree correlation", "-0.56 to -0.15"},
    };
    if (!job->options.json)
        printf("network: %.0f m in %zu branch%s, %zu loop%s and %zu part%s\n", network.length,
               network.branches, network.branches == 1 ? "" : "es", network.loops,
               network.loops == 1 ? "" : "s", network.parts, network.parts == 1 ? "" : "s");
    bool compares = !job->options.json && network.branches >= LEAST_COMPARED_BRANCHES;
    cJSON *object = cJSON_AddObjectToObject(job->result, "network");
    for (size_t i = 0; i < COUNT_OF(figures); i++) {
        add_rounded(object, figures[i].key, figures[i].value);
        if (compares && figures[i].label && !isnan(figures[i].value))
            printf("  %-21s %8.3f   real caves: %s\n", figures[i].label, figures[i].value,
                   figures[i].real_caves);
    }
}
