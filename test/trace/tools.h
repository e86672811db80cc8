/* Reading traces and graphs as users do: with jq and Graphviz. */
#ifndef OFZ_TEST_TRACE_TOOLS_H
#define OFZ_TEST_TRACE_TOOLS_H

#include <fcntl.h>

#include "support/host.h"

/* Quotes, escapes, markup, an entity, a control character, UTF-8, and a byte that is not. */
#define AWKWARD_NAME "a\"b\\N<c>{|}&lt;\t\xc3\xa9\xff\\"

/* Gives what the tool prints, the caller's to free(). It must succeed with no warning. */
static inline char *output_of(const char *const *command)
{
    const char *output = scratch_path("stdout"), *errors = scratch_path("stderr");
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_addopen(&files, 1, output, O_WRONLY | O_CREAT | O_TRUNC, 0600);
    posix_spawn_file_actions_addopen(&files, 2, errors, O_WRONLY | O_CREAT | O_TRUNC, 0600);
    pid_t child;
    int failure = posix_spawnp(&child, *command, &files, NULL, (char **)command, environ);
    posix_spawn_file_actions_destroy(&files);
    if (failure)
        skip_because(text_of("%s is not installed", *command));
    int status = wait_for_child(child);
    char *complaint = read_whole_file(errors, NULL);
    /* Graphviz's font library complains for a user with no cache folder. */
    if (status != 0 || strstr(complaint, "Warning: ") || strstr(complaint, "Error: "))
        fail_now("%s gave %d: %s", *command, status, complaint);
    free(complaint);
    return read_whole_file(output, NULL);
}

/* `expected` is the filter's one result in compact JSON, with ' for ". */
static inline void assert_jq(const char *path, const char *filter, const char *expected)
{
    char *result = output_of((const char *[]){"jq", "-c", filter, path, NULL});
    result[strcspn(result, "\n")] = '\0';
    for (char *quote = result; (quote = strchr(quote, '"'));)
        *quote = '\'';
    if (strcmp(result, expected) != 0)
        fail_now("%s\n  gave %s\n   not %s", filter, result, expected);
    free(result);
}

/* The filter gets a trace's events of one name, in an array. */
static inline void assert_events(const char *path, const char *name, const char *filter,
                                 const char *expected)
{
    assert_jq(path, text_of("[.traceEvents[] | select(.name == \"%s\")] | %s", name, filter),
              expected);
}

/* The filter gets the graph that Graphviz has read and laid out, and may use these, all sorted:
 * `nodes` and `frames`, the lines of their labels as drawn; and `arrows`, as "from>to label", where
 * a node is the first line of its label, and "~" stands for a dashed ">". */
static inline void assert_graph(const char *path, const char *filter, const char *expected)
{
    static const char definitions[] =
        "def lines: [._ldraw_[]?.text // empty | ltrimstr(\" \") | rtrimstr(\" \")];"
        "def nodes: [.objects[]? | select(.shape) | lines] | sort;"
        "def frames: [.objects[]? | select(.nodes) | [lines[0], (.nodes | length)]] | sort;"
        "def arrows: .objects as $all | [.edges[]? | ($all[.tail] | lines[0])"
        "  + (if .style == \"dashed\" then \"~\" else \">\" end)"
        "  + ([$all[.head] | lines[0]] + (lines | sort) | join(\" \"))] | sort;";
    const char *json = scratch_path("graph.json");
    free(output_of((const char *[]){"dot", "-Tjson", "-o", json, path, NULL}));
    assert_jq(json, text_of("%s %s", definitions, filter), expected);
}

#endif
