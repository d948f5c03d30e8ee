// The figures by which Collon et al. (2017) compare karst networks, as karstnet computes them.
#ifndef VFR_COMPILER_SURVEY_STATISTICS_H
#define VFR_COMPILER_SURVEY_STATISTICS_H

#include "lang/base/arena.h"
#include "runtime/layout/meaning.h"

// Points at exactly one position are one node, and two nodes have at most one link. A branch runs between
// nodes that do not have two links. The simplified graph has an edge for each branch, but two for a branch
// that shares both ends with another and three for one that ends where it starts, so that it keeps every
// loop.
typedef struct {
    size_t nodes, links, branches;
    size_t parts;               // that no link joins
    size_t loops;               // independent cycles
    double length;              // in metres
    double branch_length;       // the mean
    double tortuosity;          // the mean of length over span, among branches with two ends; NaN if none
    double orientation_entropy; // from 0 for one bearing to 1 for all alike
    double degree;              // the mean, in the simplified graph
    double degree_correlation;  // Pearson's, between the ends of its edges; 1 if all degrees are equal
} NetworkStatistics;

// Takes linear time. With no links, the means are NaN.
NetworkStatistics network_statistics(Arena *arena, const VfrCentreLine *lines, size_t line_count);

#endif
