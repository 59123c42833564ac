/* Finding and measuring descendants through libproc. This file has never been run on a Mac. */
#include "supervisor.h"

#ifdef __APPLE__
#include <libproc.h>
#include <mach/mach_time.h>

enum { MAX_CHILDREN = 1024 };

/* macOS cannot adopt orphans, so each descendant is remembered once seen. Its start time tells
 * it from a later process with the same number. */
struct acquaintance {
    pid_t pid;
    uint64_t started;
};

static struct acquaintance *acquaintances;
static size_t acquaintance_count;

void adopt_orphans(void) { acquaintance_count = 0; }

static uint64_t start_time_of(pid_t pid) {
    struct proc_bsdinfo info;
    if (proc_pidinfo(pid, PROC_PIDTBSDINFO, 0, &info, sizeof info) != (int)sizeof info)
        return 0;
    return info.pbi_start_tvsec * SECOND + info.pbi_start_tvusec;
}

static void remember_children(pid_t parent) {
    pid_t children[MAX_CHILDREN];
    int size = proc_listpids(PROC_PPID_ONLY, (uint32_t)parent, children, sizeof children);
    for (int child = 0; child < size / (int)sizeof *children; child++) {
        struct acquaintance found = {children[child], start_time_of(children[child])};
        bool wanted = found.pid > 0 && found.started;
        for (size_t index = 0; index < acquaintance_count; index++)
            if (acquaintances[index].pid == found.pid &&
                acquaintances[index].started == found.started)
                wanted = false;
        if (wanted) {
            acquaintances = resize(acquaintances, (acquaintance_count + 1) * sizeof found);
            acquaintances[acquaintance_count++] = found;
        }
    }
}

void take_census(struct census *census) {
    *census = (struct census){.processes = census->processes};
    mach_timebase_info_data_t unit;
    mach_timebase_info(&unit);
    remember_children(getpid());
    for (size_t index = 0; index < acquaintance_count; index++) {
        pid_t pid = acquaintances[index].pid;
        struct proc_taskinfo task;
        if (start_time_of(pid) != acquaintances[index].started ||
            proc_pidinfo(pid, PROC_PIDTASKINFO, 0, &task, sizeof task) != (int)sizeof task)
            continue;
        uint64_t used = (task.pti_total_user + task.pti_total_system) * unit.numer / unit.denom;
        add_to_census(census, (struct process){pid, getpgid(pid), used / 1000});
        census->cpu_time += used / 1000;
        census->tasks += (uint64_t)task.pti_threadnum;
        census->memory_bytes += task.pti_resident_size;
        census->runnable |= task.pti_numrunning > 0;
        remember_children(pid);
    }
}
#endif
