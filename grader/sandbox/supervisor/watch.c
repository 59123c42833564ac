/* Feeding a running command, keeping what it prints, and holding it to its limits. */
#include "supervisor.h"

#include <poll.h>
#include <sys/resource.h>
#include <sys/wait.h>

enum { SAMPLE_INTERVAL = 10000, SAMPLES_PER_DISK_CHECK = 3, READ_BYTES = 1 << 20 };
/* A process that never waits must not keep the next from its turn. */
enum { TURN_SAMPLE_INTERVAL = 1000, MAX_TURN_CPU_TIME = 200000 };
/* Output is unbuffered, and waking for each character would cost more than the program does.
 * After a short read, it is left to gather in its pipe for a moment. */
enum { SHORT_READ_BYTES = 4096, GATHERING_MILLISECONDS = 3 };
enum { LEAST_RUNAWAY_BYTES = 16 << 20 };
enum { STREAMS = 3, EXITS = STREAMS, LIFELINE, SIGNAL_REQUESTS, EVENTS };

struct meter {
    struct census latest, previous;
    uint64_t started, sampled, samples;
    uint64_t idle_time, sampled_cpu_time;
    uint64_t earlier_cpu_time; /* of the commands before it in its series */
    uint64_t grown_to_bytes, cpu_time_at_last_growth;
    uint64_t cpu_time_at_last_turn;
    size_t input_sent;
    bool idle, leader_ended;
    bool gathering[STREAMS];
};

static void feed_input(struct job *job, struct meter *meter) {
    struct bytes input = job->request->input;
    ssize_t count = write(job->pipes[0], input.data + meter->input_sent,
                          input.size - meter->input_sent);
    if (count > 0)
        meter->input_sent += (size_t)count;
    if (meter->input_sent == input.size || (count < 0 && errno != EAGAIN && errno != EINTR))
        close_once(&job->pipes[0]);
}

/* Returns whether there may be more to read at once. */
static bool keep_output(struct job *job, int stream) {
    struct bytes *kept = &job->printed[stream - 1];
    uint64_t room = job->request->limits.output_bytes - kept->size;
    size_t wanted = room < READ_BYTES ? room + 1 : READ_BYTES;
    if (job->pipes[stream] < 0)
        return false;
    kept->data = resize(kept->data, kept->size + wanted);
    ssize_t count = read(job->pipes[stream], kept->data + kept->size, wanted);
    if (count < 0)
        return false;
    kept->size += (uint64_t)count > room ? room : (size_t)count;
    if ((uint64_t)count > room && job->ending == RUNNING)
        job->ending = OUTPUT_LIMIT;
    if (count == 0 || (uint64_t)count > room)
        close_once(&job->pipes[stream]);
    return true;
}

static void list_streams(const struct job *job, struct pollfd *events) {
    for (int stream = 0; stream < STREAMS; stream++)
        events[stream] = (struct pollfd){job->pipes[stream], stream ? POLLIN : POLLOUT, 0};
}

/* Returns the time for which to wait. */
static int list_due_streams(const struct job *job, const struct meter *meter,
                            struct pollfd *events, int timeout_ms) {
    list_streams(job, events);
    for (int stream = STDOUT_FILENO; stream < STREAMS; stream++)
        if (meter->gathering[stream]) {
            events[stream].fd = -1;
            timeout_ms = timeout_ms < GATHERING_MILLISECONDS ? timeout_ms : GATHERING_MILLISECONDS;
        }
    return timeout_ms;
}

static void read_due_streams(struct job *job, struct meter *meter, const struct pollfd *events) {
    for (int stream = STDOUT_FILENO; stream < STREAMS; stream++) {
        size_t earlier_size = job->printed[stream - 1].size;
        if (events[stream].revents)
            keep_output(job, stream);
        size_t count = job->printed[stream - 1].size - earlier_size;
        meter->gathering[stream] = count > 0 && count < SHORT_READ_BYTES;
    }
}

static bool waits_for_warden(const struct job *job) {
    struct pollfd events[STREAMS];
    list_streams(job, events);
    return poll(events, STREAMS, 0) > 0;
}

static uint64_t cpu_time_of_reaped(struct rusage *reaped) {
    getrusage(RUSAGE_CHILDREN, reaped);
    return (uint64_t)(reaped->ru_utime.tv_sec + reaped->ru_stime.tv_sec) * SECOND +
           (uint64_t)(reaped->ru_utime.tv_usec + reaped->ru_stime.tv_usec);
}

static void note_cpu_time(struct job *job, const struct meter *meter, uint64_t of_the_living) {
    struct rusage reaped;
    uint64_t total = of_the_living + cpu_time_of_reaped(&reaped) - meter->earlier_cpu_time;
    if (total > job->cpu_time)
        job->cpu_time = total;
#ifdef __APPLE__
    uint64_t peak = (uint64_t)reaped.ru_maxrss;
#else
    uint64_t peak = (uint64_t)reaped.ru_maxrss * 1024;
#endif
    if (peak > job->peak_memory)
        job->peak_memory = peak;
}

/* The kernel forgets the time of children whose parent ignores SIGCHLD. Our samples do not. */
static uint64_t cpu_time_between(const struct census *earlier, const struct census *later) {
    uint64_t total = 0;
    for (size_t index = 0; index < later->count; index++) {
        struct process process = later->processes[index];
        uint64_t before = 0;
        for (size_t other = 0; other < earlier->count; other++)
            if (earlier->processes[other].pid == process.pid)
                before = earlier->processes[other].own_cpu_time;
        total += process.own_cpu_time > before ? process.own_cpu_time - before : 0;
    }
    return total;
}

static uint64_t count_again(struct meter *meter) {
    struct census spare = meter->previous;
    meter->previous = meter->latest;
    meter->latest = spare;
    take_census(&meter->latest);
    uint64_t used = cpu_time_between(&meter->previous, &meter->latest);
    meter->sampled_cpu_time += used;
    return used;
}

/* A census takes time, so two processes that hand work to each other can both look asleep in
 * one. They cannot do so in two in a row without using any CPU time. */
static bool is_idle(const struct job *job, struct meter *meter) {
    if (meter->latest.runnable)
        return false;
    if (meter->latest.tasks > 1 && (count_again(meter) > 0 || meter->latest.runnable))
        return false;
    return !waits_for_warden(job);
}

static void sample(struct job *job, struct meter *meter) {
    uint64_t elapsed = now() - meter->sampled;
    meter->sampled += elapsed;
    count_again(meter);
    /* One sample says little of a long gap, as when the machine was suspended. */
    meter->idle = is_idle(job, meter);
    if (meter->idle)
        meter->idle_time += elapsed < 2 * SAMPLE_INTERVAL ? elapsed : 2 * SAMPLE_INTERVAL;
    note_cpu_time(job, meter, meter->latest.cpu_time);
    if (meter->sampled_cpu_time > job->cpu_time)
        job->cpu_time = meter->sampled_cpu_time;
    if (meter->latest.memory_bytes >= meter->grown_to_bytes + MEGABYTE) {
        meter->grown_to_bytes = meter->latest.memory_bytes;
        meter->cpu_time_at_last_growth = job->cpu_time;
    }
}

/* Where the kernel is slow to find pages, runaway allocation meets the time limit first. */
static bool is_filling_memory(const struct job *job, const struct meter *meter) {
    return meter->latest.kernel_time > job->cpu_time / 2 &&
           meter->grown_to_bytes >= LEAST_RUNAWAY_BYTES &&
           job->cpu_time - meter->cpu_time_at_last_growth < job->request->limits.cpu_time / 2;
}

static enum ending limit_reached(const struct job *job, struct meter *meter) {
    const struct limits *limits = &job->request->limits;
    if (meter->latest.tasks > limits->processes)
        return PROCESS_LIMIT;
    if (meter->latest.memory_bytes > limits->memory_bytes)
        return OUT_OF_MEMORY;
    bool out_of_time = job->cpu_time > limits->cpu_time;
    bool check_disk = out_of_time || ++meter->samples % SAMPLES_PER_DISK_CHECK == 0;
    if (check_disk && wrote_too_much(job, &meter->latest))
        return OUTPUT_LIMIT;
    if (out_of_time)
        return is_filling_memory(job, meter) ? OUT_OF_MEMORY : TIMED_OUT;
    if (meter->idle_time > limits->idle_time)
        return STALLED;
    if (meter->sampled - meter->started > limits->wall_time)
        fail_with("a command was kept waiting by the machine far beyond its time limits");
    return RUNNING;
}

/* Reaps orphans as they end. Those that the leader left are still counted with it. */
static void reap(struct job *job, struct meter *meter) {
    for (;;) {
        siginfo_t child = {0};
        if (waitid(P_ALL, 0, &child, WEXITED | WNOHANG | WNOWAIT) || child.si_pid == 0)
            return;
        if (child.si_pid != job->leader) {
            waitpid(child.si_pid, NULL, 0);
            continue;
        }
        take_census(&meter->latest);
        if (meter->latest.tasks > job->request->limits.processes && job->ending == RUNNING)
            job->ending = PROCESS_LIMIT;
        waitpid(job->leader, &job->wait_status, 0);
        meter->leader_ended = true;
    }
}

/* Returns whether any process is running, or has yet to have its turn. */
static bool pass_turn(struct job *job, struct meter *meter) {
    struct turns turns = read_turns(job);
    if (turns.served >= turns.issued)
        return !meter->idle;
    if (meter->idle || job->cpu_time - meter->cpu_time_at_last_turn > MAX_TURN_CPU_TIME) {
        meter->cpu_time_at_last_turn = job->cpu_time;
        serve_turn(job);
    }
    return true;
}

static void wind_up(struct job *job, struct meter *meter) {
    end_descendants();
    note_cpu_time(job, meter, 0);
    free(meter->latest.processes);
    free(meter->previous.processes);
    for (int stream = STDOUT_FILENO; stream < STREAMS; stream++)
        while (keep_output(job, stream)) {
        }
}

bool watch(struct job *job, int exits) {
    struct meter meter = {.started = now()};
    meter.sampled = meter.started;
    meter.earlier_cpu_time = cpu_time_of_reaped(&(struct rusage){0});
    if (job->request->hold_input && (job->held_input = dup(job->pipes[0])) < 0)
        fail("hold a command's input open");
    struct pollfd events[EVENTS] = {
        [EXITS] = {exits, POLLIN, 0},
        [LIFELINE] = {job->session->lifeline, POLLIN, 0},
        [SIGNAL_REQUESTS] = {job->signal_requests, POLLIN, 0},
    };
    while (job->ending == RUNNING) {
        uint64_t interval = read_turns(job).issued ? TURN_SAMPLE_INTERVAL : SAMPLE_INTERVAL;
        uint64_t waited = now() - meter.sampled;
        int timeout_ms = waited < interval ? (int)(interval - waited + 999) / 1000 : 0;
        if (poll(events, EVENTS, list_due_streams(job, &meter, events, timeout_ms)) < 0)
            continue;
        if (events[LIFELINE].revents)
            return false;
        if (events[SIGNAL_REQUESTS].revents & POLLIN)
            answer_signal_request(job->signal_requests);
        else if (events[SIGNAL_REQUESTS].revents)
            events[SIGNAL_REQUESTS].fd = -1;
        if (events[STDIN_FILENO].revents)
            feed_input(job, &meter);
        read_due_streams(job, &meter, events);
        if (events[EXITS].revents) {
            drain(exits);
            reap(job, &meter);
            if (meter.leader_ended && !read_turns(job).issued)
                break;
        }
        if (job->ending == RUNNING && now() - meter.sampled >= interval) {
            sample(job, &meter);
            job->ending = limit_reached(job, &meter);
            if (job->ending == RUNNING && !pass_turn(job, &meter) && meter.leader_ended)
                break;
        }
    }
    wind_up(job, &meter);
    return true;
}
